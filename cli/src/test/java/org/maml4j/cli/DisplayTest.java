package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private final StringWriter err = new StringWriter();

  @Test
  void logGetsALineWithTheTimeLeftAfterTenQuietSeconds() {
    AtomicLong nanos = new AtomicLong();
    Display display = new PlainDisplay(new PrintWriter(err), nanos::get);
    for (int done = 0; done < 15; done++) {
      nanos.set(Duration.ofSeconds(done).toNanos());
      display.progress("Training", done, 100);
    }
    assertThat(err.toString().lines())
        .containsExactly("Training ...", "Training: 10/100, 0:01:30 left");
  }

  @Test
  void barLeavesOnlyTheLinesOnTheScreen() {
    Display display = new BarDisplay(new PrintWriter(err));
    display.progress("Training", 1, 4);
    display.line("first");
    display.progress("Training", 4, 4);
    display.finish();
    display.line("second");
    assertThat(err.toString()).contains("4/4");
    assertThat(err.toString().replaceAll("[^\r\n]*\r +\r", "").lines())
        .containsExactly("first", "second");
  }
}
