package org.maml4j.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.maml4j.internal.Printable;

/** For logs: whole lines only, with one on progress whenever nothing was said for a while. */
final class PlainDisplay implements Display {
  private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

  private final PrintWriter err;
  private final LongSupplier nanos;
  private long spokeAt;
  private String activity = "";
  private long startedAt;
  private long first;
  private long done;
  private long total;

  PlainDisplay(PrintWriter err) {
    this(err, System::nanoTime);
  }

  PlainDisplay(PrintWriter err, LongSupplier nanos) {
    this.err = err;
    this.nanos = nanos;
  }

  @Override
  public void line(String text) {
    err.println(Printable.message(text));
    spokeAt = nanos.getAsLong();
  }

  @Override
  public void status(String text) {
    line(text + timeLeft());
  }

  @Override
  public void progress(String activity, long done, long total) {
    boolean begins = !activity.equals(this.activity) || done < this.done;
    this.activity = activity;
    this.done = done;
    this.total = total;
    if (begins) {
      startedAt = nanos.getAsLong();
      first = done;
      line(activity + " ...");
    } else if (nanos.getAsLong() - spokeAt >= QUIET_NANOS) {
      status(activity + ": " + done + (total < 0 ? "" : "/" + total));
    }
  }

  private String timeLeft() {
    if (done <= first || done >= total) {
      return "";
    }
    double elapsed = (nanos.getAsLong() - startedAt) / 1e9;
    Duration left = Duration.ofSeconds(Math.round(elapsed * (total - done) / (done - first)));
    return String.format(
        Locale.ROOT,
        ", %d:%02d:%02d left",
        left.toHours(),
        left.toMinutesPart(),
        left.toSecondsPart());
  }

  @Override
  public void finish() {
    activity = "";
  }
}
