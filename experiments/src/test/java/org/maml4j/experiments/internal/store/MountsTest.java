package org.maml4j.experiments.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs({OS.LINUX, OS.MAC})
class MountsTest {
  @Test
  void theInnermostMountSaysWhetherLocksAreLocal() {
    Mounts mounts =
        new Mounts(
            List.of(
                "/dev/sda1 / ext4 rw 0 0",
                "mgs@tcp:/a /scratch/shared lustre rw,flock 0 0",
                "mgs@tcp:/b /scratch lustre rw,localflock,lazystatfs 0 0",
                "host:/c /my\\040home nfs rw,local_lock=all 0 0",
                "host:/d /work nfs4 rw,local_lock=none 0 0"));
    assertThat(mounts.localLocks(Path.of("/scratch/runs"))).contains("localflock");
    assertThat(mounts.localLocks(Path.of("/my home/runs"))).contains("local_lock=all");
    assertThat(List.of("/scratch/shared/runs", "/scratch2/runs", "/work/runs"))
        .allMatch(folder -> mounts.localLocks(Path.of(folder)).isEmpty());
  }
}
