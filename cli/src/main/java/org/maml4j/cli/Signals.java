package org.maml4j.cli;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns SIGINT, SIGTERM and SIGUSR1 into a request to stop, once there is something to save. */
final class Signals {
  private static final int BASE_STATUS = 128;

  /** Some programs send a signal twice, to the process and to its group. A person is slower. */
  private static final long IMPATIENT_NANOS = Duration.ofSeconds(1).toNanos();

  private final Display display;
  private volatile boolean patient;
  private volatile @Nullable Received first;

  private record Received(String name, int number, long nanos) {}

  Signals(Display display) {
    this.display = display;
  }

  /** Replaces the JVM's handlers. */
  void install() {
    List.of("INT", "TERM", "USR1").forEach(this::handle);
  }

  /**
   * {@code sun.misc.Signal} is the only way, and naming it is a warning that cannot be silenced.
   */
  private void handle(String name) {
    try {
      Class<?> type = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object signal = type.getConstructor(String.class).newInstance(name);
      int number = (int) type.getMethod("getNumber").invoke(signal);
      Runnable action = () -> receive(name, number);
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(run, 0, type));
      type.getMethod("handle", type, handlerType).invoke(null, signal, handler);
    } catch (ReflectiveOperationException unavailable) {
      // Windows has no SIGUSR1, and under -Xrs the JVM hands over no signal.
      return;
    }
  }

  private synchronized void receive(String name, int number) {
    Received earlier = first;
    if (earlier == null) {
      first = new Received(name, number, System.nanoTime());
      if (!patient) {
        requeueIfAsked();
        System.exit(BASE_STATUS + number);
      }
      display.line("SIG" + name + ": finishing the step and saving. Ctrl-C ends it at once.");
    } else if (name.equals("INT") && System.nanoTime() - earlier.nanos() > IMPATIENT_NANOS) {
      System.exit(BASE_STATUS + number);
    }
  }

  /** From now on, a signal waits for the command to stop by itself. */
  void defer() {
    patient = true;
  }

  boolean received() {
    return first != null;
  }

  /** Returns 128 + the signal, or the given status if none came. */
  int statusOr(int status) {
    Received signal = first;
    return signal == null ? status : BASE_STATUS + signal.number();
  }

  /** After SIGUSR1 under SLURM, puts the job back in the queue. */
  void requeueIfAsked() {
    Received signal = first;
    String job = slurmJob();
    if (signal == null || !signal.name().equals("USR1") || job == null) {
      return;
    }
    display.line("Requeueing the job " + job + ".");
    try {
      Process scontrol =
          new ProcessBuilder("scontrol", "requeue", job)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      int status = scontrol.onExit().join().exitValue();
      if (status != 0) {
        warnNotRequeued("it exited with " + status);
      }
    } catch (IOException e) {
      warnNotRequeued(e.getMessage());
    }
  }

  private void warnNotRequeued(@Nullable String cause) {
    display.line(
        "Warning: scontrol requeue failed: " + cause + ". Submit the job again to resume.");
  }

  /** One task of an array has the array's own number, which would requeue all of them. */
  private static @Nullable String slurmJob() {
    String array = System.getenv("SLURM_ARRAY_JOB_ID");
    String task = System.getenv("SLURM_ARRAY_TASK_ID");
    return array != null && task != null ? array + "_" + task : System.getenv("SLURM_JOB_ID");
  }

  /** Tells whether SLURM has started this job before. */
  static boolean isRequeued() {
    return !System.getenv().getOrDefault("SLURM_RESTART_COUNT", "0").equals("0");
  }
}
