package org.maml4j.spark.internal;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.maml4j.InputException;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;

/**
 * Runs numbered tasks that answer in bytes. Nothing else passes through {@code spark.serializer},
 * so any choice of it works.
 */
final class Jobs implements AutoCloseable {
  private static final String FAN_IN = "spark.maml4j.fanIn";

  private final JavaSparkContext context;
  private final int fanIn;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(this::newThread);

  private Jobs(JavaSparkContext context, int fanIn) {
    this.context = context;
    this.fanIn = fanIn;
  }

  static Jobs on(JavaSparkContext context) {
    String fanIn = context.getConf().get(FAN_IN, "16");
    int number = fanIn.matches("\\d{1,9}") ? Integer.parseInt(fanIn) : 0;
    if (number < 2 || Integer.bitCount(number) != 1) {
      throw new InputException(
          "%s is %s. Give a power of two, from 2 up.".formatted(FAN_IN, fanIn));
    }
    return new Jobs(context, number);
  }

  private Thread newThread(Runnable work) {
    Thread named =
        new Thread(
            () -> {
              // Saves Spark from walking the stack for a name.
              context.setCallSite("maml4j");
              work.run();
            },
            "maml4j-spark");
    named.setDaemon(true);
    return named;
  }

  /** Returns how many tasks can run at once, as of now. */
  int slots() {
    return Math.max(1, SparkCluster.slots(context.defaultParallelism(), context.sc().conf()));
  }

  /** Returns how many tasks to cut a step into. */
  int wantedSlots() {
    return SparkCluster.wantedSlots(slots(), context.sc().conf());
  }

  /** Sends bytes to every executor. The caller releases the result. */
  Broadcast<byte[]> broadcast(byte[] bytes) {
    return uninterrupted(() -> context.broadcast(bytes));
  }

  /** Frees a broadcast on every machine. A context that has stopped holds none. */
  void release(Broadcast<byte[]> broadcast) {
    if (!context.sc().isStopped()) {
      CompletableFuture.runAsync(broadcast::destroy, thread).join();
    }
  }

  /** Returns the answers of the tasks {@code 0 … count − 1}, in order. */
  List<byte[]> each(int count, Work<Integer> task) {
    return uninterrupted(() -> collect(numbers(count), task));
  }

  /**
   * Returns as {@link #each} does. While there would be too many answers, executors first merge
   * them in aligned groups whose size is a power of two.
   */
  List<byte[]> merged(int count, Work<Integer> task, Work<List<byte[]>> merge) {
    if (count <= fanIn) {
      return each(count, task);
    }
    return uninterrupted(
        () -> {
          JavaRDD<byte[]> level = numbers(count).map(task);
          while (level.getNumPartitions() > fanIn) {
            level = mergeGroups(level, fanIn, merge);
          }
          try {
            return collect(level, answer -> answer);
          } finally {
            level.rdd().cleanShuffleDependencies(false);
          }
        });
  }

  /** Each partition holds one answer, before and after. */
  private static JavaRDD<byte[]> mergeGroups(
      JavaRDD<byte[]> answers, int size, Work<List<byte[]>> merge) {
    return answers
        .mapToPair(
            answer -> {
              int number = TaskContext.getPartitionId();
              return new Tuple2<>(number / size, new Tuple2<>(number, answer));
            })
        .groupByKey(new HashPartitioner((answers.getNumPartitions() + size - 1) / size))
        .map(
            group -> {
              List<Tuple2<Integer, byte[]>> members = new ArrayList<>();
              group._2().forEach(members::add);
              members.sort(Comparator.comparing(Tuple2::_1));
              return merge.call(members.stream().map(Tuple2::_2).toList());
            });
  }

  private JavaRDD<Integer> numbers(int count) {
    return context.parallelize(IntStream.range(0, count).boxed().toList(), count);
  }

  private <T> List<byte[]> collect(JavaRDD<T> inputs, Work<T> task) {
    ClassTag<byte[]> bytes = ClassTag.apply(byte[].class);
    return List.of((byte[][]) context.sc().runJob(inputs.rdd(), new OnlyItem<>(task), bytes));
  }

  /**
   * Stands in for {@code map} and {@code collect}, whose Scala closures make Spark parse the
   * bytecode of its own largest classes for every job.
   */
  private static final class OnlyItem<T> extends AbstractFunction2<TaskContext, Iterator<T>, byte[]>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Work<T> task;

    OnlyItem(Work<T> task) {
      this.task = task;
    }

    @Override
    public byte[] apply(TaskContext context, Iterator<T> partition) {
      return task.call(partition.next());
    }
  }

  /** What an executor does with one input. */
  interface Work<T> extends Function<T, byte[]> {
    @Override
    byte[] call(T input);
  }

  /** An interrupt must let the step finish, so that the run can be saved. */
  private <T> T uninterrupted(Supplier<T> call) {
    try {
      return CompletableFuture.supplyAsync(call, thread).join();
    } catch (CompletionException e) {
      throw failure(e);
    }
  }

  /** Returns what to throw for a job that Spark gave up on, given the wrapper of its failure. */
  static RuntimeException failure(Exception wrapper) {
    Throwable cause = Objects.requireNonNullElse(wrapper.getCause(), wrapper);
    if (cause instanceof Error error) {
      throw error;
    }
    String line = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new UncheckedIOException(
        "Spark failed: %s%nIf executors ran out of memory, raise --executor-memory. The same command resumes from the last checkpoint."
            .formatted(line),
        new IOException(cause));
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
