package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in this process, with {@code DIR} for a temporary folder. */
abstract class CommandLineFixture {
  static final String TINY =
      " --dataset glyphs --width 2 --shots 1 --meta-batch-size 2 --iterations 0 --valid-every 0"
          + " --test-tasks 0 --runs-dir DIR/runs";

  @TempDir Path dir;

  record Reply(int status, String out, String err) {}

  Reply ask(String line) {
    return ask(line, false);
  }

  Reply ask(String line, boolean onScreen) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args =
        Stream.of(line.split(" "))
            .map(word -> word.replace("DIR", dir.toString()))
            .toArray(String[]::new);
    Main main =
        new Main(new PrintWriter(out), new PlainDisplay(new PrintWriter(err)), () -> onScreen);
    return new Reply(main.run(args), out.toString(), err.toString());
  }

  /** Returns what a command that must work printed on standard error. */
  String remarks(String line) {
    Reply reply = ask(line);
    assertThat(reply.status()).as(reply.err()).isZero();
    return reply.err();
  }

  /** Returns the error of a command that must be refused. */
  String refusal(String line) {
    Reply reply = ask(line);
    assertThat(reply.status()).as(reply.err()).isEqualTo(2);
    return reply.err().substring(reply.err().indexOf("Error: "));
  }

  /** Makes a tiny run, and returns its signature. */
  String run(String options) {
    Reply reply = ask("train" + TINY + options);
    assertThat(reply.status()).as(reply.err()).isZero();
    return reply.out().split(" ")[1];
  }
}
