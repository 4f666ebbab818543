package org.maml4j.internal.outer;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/** Threads that share out numbered jobs. The calling thread is one of them. */
final class Workers implements AutoCloseable {
  private final int count;
  private final int intraOpThreads;
  private final Computation computation;
  private final int callersThreads;
  private final ExecutorService pool;

  interface Job {
    void run(int number, int worker);
  }

  Workers(Computation computation, int intraOpThreads) {
    this.computation = computation;
    this.count = computation.workers();
    this.intraOpThreads = intraOpThreads;
    this.callersThreads = computation.useThreads(intraOpThreads);
    this.pool =
        Executors.newFixedThreadPool(
            Math.max(1, count - 1),
            job -> {
              Thread thread = new Thread(job, "maml4j-worker");
              thread.setDaemon(true);
              return thread;
            });
  }

  /**
   * Runs the jobs {@code 0 … jobs − 1}. After a failure no new job starts, and the failure is
   * thrown only when all threads are idle, so that the caller can free what they were using.
   */
  void run(int jobs, Job job) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    IntConsumer drain =
        worker -> {
          try {
            computation.useThreads(intraOpThreads);
            for (int i = next.getAndIncrement(); i < jobs; i = next.getAndIncrement()) {
              job.run(i, worker);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
            next.set(jobs);
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(count, jobs); i++) {
      int worker = i;
      others.add(CompletableFuture.runAsync(() -> drain.accept(worker), pool));
    }
    drain.accept(0);
    others.forEach(CompletableFuture::join);
    if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    } else if (failure.get() instanceof Error error) {
      throw error;
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    computation.useThreads(callersThreads);
  }
}
