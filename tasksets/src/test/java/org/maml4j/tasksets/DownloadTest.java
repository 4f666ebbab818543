package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.formats.internal.files.Download;

/** Every address here is that of the test's own server on the loopback interface. */
class DownloadTest {
  private static final byte[] ZIP = TinyOmniglot.BACKGROUND_ZIP;

  @TempDir Path data;
  @TempDir Path cache;
  private final Heard heard = new Heard();
  private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().getPath());
          answers.remove().handle(exchange);
        });
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  private URI address(String path) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  private static HttpHandler sends(byte[] body, int claimedLength) {
    return exchange -> {
      try (exchange) {
        exchange.sendResponseHeaders(200, claimedLength);
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush();
      }
    };
  }

  private static HttpHandler sends(byte[] body) {
    return sends(body, body.length);
  }

  private static HttpHandler status(int status) {
    return exchange -> {
      exchange.getResponseHeaders().add("Location", "/moved.zip");
      exchange.sendResponseHeaders(status, -1);
      exchange.close();
    };
  }

  private static void stall(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, ZIP.length);
    exchange.getResponseBody().write(ZIP, 0, 100);
    exchange.getResponseBody().flush();
  }

  private Tasksets.Builder online() {
    return TinyOmniglot.builder(data, cache, address("/home/")).offline(false).progress(heard);
  }

  private void fetch(int attempts, Duration silence) throws IOException {
    new Download(
            new Download.Patience(attempts, silence, Duration.ZERO), heard::update, heard::warn)
        .fetch(address("/a.zip"), TinyOmniglot.md5(ZIP), data.resolve("a.zip"));
  }

  @Test
  void absentDataComesFromTheMirrorThroughARedirectAndOnlyOnce() {
    answers.addAll(List.of(status(302), sends(ZIP), sends(TinyOmniglot.EVALUATION_ZIP, 0)));
    assertThat(online().mirror(address("/mirror")).open().classNames()).hasSize(10);
    online().open();
    assertThat(requests)
        .containsExactly(
            "/mirror/images_background.zip", "/moved.zip", "/mirror/images_evaluation.zip");
    assertThat(data.resolve("omniglot/images_background.zip")).hasBinaryContent(ZIP);
    assertThat(heard.finished)
        .containsExactly(
            "Downloading images_background.zip " + ZIP.length,
            "Downloading images_evaluation.zip " + TinyOmniglot.EVALUATION_ZIP.length,
            "Decoding omniglot 40");
  }

  @Test
  void onlyTheMissingPartIsFetched() throws IOException {
    TinyOmniglot.write(data.resolve("omniglot-py"), TinyOmniglot.EVALUATION_FILES);
    answers.add(sends(ZIP));
    online().open();
    assertThat(requests).containsExactly("/home/images_background.zip");
    assertThat(data.resolve("omniglot-py/images_background.zip")).exists();
  }

  @Test
  void offlineAsksNobody() {
    assertThatThrownBy(() -> online().offline(true).open())
        .isInstanceOf(DataNotFoundException.class);
    assertThat(requests).isEmpty();
  }

  @Test
  void aMissingFileIsAskedForOnceAndCountsAsNotFound() {
    answers.add(status(404));
    assertThatThrownBy(() -> online().open())
        .isInstanceOf(DataNotFoundException.class)
        .hasMessageContainingAll("404", "Put images_background.zip and images_evaluation.zip");
    assertThat(requests).hasSize(1);
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void aBusyServerAndABrokenConnectionAreTriedAgain() throws IOException {
    answers.addAll(List.of(status(503), sends(Arrays.copyOf(ZIP, 500), ZIP.length), sends(ZIP)));
    fetch(3, Duration.ofSeconds(2));
    assertThat(data.resolve("a.zip")).hasBinaryContent(ZIP);
    assertThat(heard.warnings).hasSize(2);
    assertThat(TinyOmniglot.filesIn(data)).hasSize(1);
  }

  @Test
  void aWrongChecksumLeavesNoFile() {
    answers.addAll(Collections.nCopies(2, sends(TinyOmniglot.EVALUATION_ZIP)));
    assertThatThrownBy(() -> fetch(2, Duration.ofSeconds(10))).hasMessageContaining("MD5");
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void aSilentServerTimesOutAndLeavesNoFile() {
    answers.add(DownloadTest::stall);
    assertThatThrownBy(() -> fetch(1, Duration.ofMillis(200)))
        .isInstanceOf(SocketTimeoutException.class);
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void aCircleOfRedirectsEnds() {
    answers.addAll(Collections.nCopies(20, status(307)));
    assertThatThrownBy(() -> fetch(3, Duration.ofSeconds(10)))
        .hasMessageContaining("redirected more than 10");
  }
}
