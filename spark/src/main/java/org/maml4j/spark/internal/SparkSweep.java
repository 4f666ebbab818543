package org.maml4j.spark.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.cluster.RemoteRun;

/** Trains each run of a sweep in a job of one task, so that each is reported as it ends. */
final class SparkSweep {
  private static final long POLL_MILLIS = 100;

  private SparkSweep() {}

  static void train(JavaSparkContext context, List<RemoteRun> runs, Listener listener) {
    int cores = (int) Math.ceil(SparkCluster.taskCores(context.getConf()));
    List<Future<List<byte[]>>> open = new ArrayList<>();
    try {
      for (RemoteRun run : runs) {
        open.add(
            context
                .parallelize(List.of(Wire.json(run)), 1)
                .map(sent -> train(sent, cores))
                .collectAsync());
      }
      while (!open.isEmpty()) {
        if (listener.shouldStop()) {
          throw stopped();
        }
        Thread.sleep(POLL_MILLIS);
        for (Iterator<Future<List<byte[]>>> jobs = open.iterator(); jobs.hasNext(); ) {
          Future<List<byte[]>> job = jobs.next();
          if (job.isDone()) {
            jobs.remove();
            List.of(Wire.parse(job.get().get(0), String[].class)).forEach(listener::warn);
          }
        }
        listener.update("Training runs", runs.size() - open.size(), runs.size());
      }
    } catch (ExecutionException e) {
      throw Jobs.failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stopped();
    } finally {
      open.forEach(job -> job.cancel(false));
    }
  }

  private static StoppedException stopped() {
    return new StoppedException("The sweep was stopped. The same command resumes each run.");
  }

  private static byte[] train(byte[] run, int cores) {
    TaskContext task = TaskContext.get();
    return ReplicaCache.answer(
        () -> Wire.json(Wire.parse(run, RemoteRun.class).train(cores, task::isInterrupted)));
  }
}
