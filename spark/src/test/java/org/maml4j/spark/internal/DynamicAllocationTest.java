package org.maml4j.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class DynamicAllocationTest {
  @Test
  void stepsAreCutForTheExecutorsThatMayCome() {
    SparkConf conf = new SparkConf(false).set("spark.executor.cores", "4");
    assertThat(SparkCluster.wantedSlots(2, conf)).isEqualTo(2);
    conf.set("spark.dynamicAllocation.enabled", "true");
    assertThat(SparkCluster.wantedSlots(2, conf)).isEqualTo(4);
    conf.set("spark.dynamicAllocation.maxExecutors", "8");
    assertThat(SparkCluster.wantedSlots(2, conf)).isEqualTo(32);
    conf.set("spark.task.cpus", "2");
    assertThat(SparkCluster.wantedSlots(2, conf)).isEqualTo(16);
  }
}
