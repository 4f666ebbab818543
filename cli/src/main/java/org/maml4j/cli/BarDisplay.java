package org.maml4j.cli;

import java.io.PrintWriter;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Printable;

/** For terminals: a bar with the time left, which stays below the lines as they are printed. */
final class BarDisplay implements Display {
  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 250;

  private final Canvas canvas;
  private @Nullable ProgressBar bar;

  BarDisplay(PrintWriter err) {
    this.canvas = new Canvas(err);
  }

  @Override
  public void line(String text) {
    canvas.above(Printable.message(text));
  }

  @Override
  public void progress(String activity, long done, long total) {
    String name = Printable.name(activity);
    if (bar == null || !bar.getTaskName().equals(name) || done < bar.getCurrent()) {
      finish();
      bar =
          new ProgressBarBuilder()
              .setTaskName(name)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MILLIS)
              .setConsumer(canvas.open())
              .build();
    }
    bar.maxHint(total).stepTo(done);
  }

  @Override
  public void finish() {
    if (bar != null) {
      bar.close();
      canvas.close(); // A bar that ends before its first redraw does not close it.
      bar = null;
    }
  }

  /** The terminal's last line. The bar draws on it from a thread of its own. */
  private static final class Canvas implements ProgressBarConsumer {
    private final PrintWriter err;
    private String shown = "";
    private boolean open;

    Canvas(PrintWriter err) {
      this.err = err;
    }

    synchronized Canvas open() {
      open = true;
      return this;
    }

    synchronized void above(String text) {
      String bar = shown;
      show("");
      err.println(text);
      show(bar);
    }

    private void show(String bar) {
      if (!shown.isEmpty()) {
        err.print("\r" + " ".repeat(shown.length()) + "\r");
      }
      err.print(bar);
      err.flush();
      shown = bar;
    }

    @Override
    public int getMaxRenderedLength() {
      return WIDTH;
    }

    @Override
    public synchronized void accept(String bar) {
      if (open) {
        show(bar);
      }
    }

    @Override
    public synchronized void close() {
      open = false;
      show("");
    }
  }
}
