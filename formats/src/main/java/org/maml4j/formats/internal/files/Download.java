package org.maml4j.formats.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.InputException;

/** Fetches a file over HTTP. It appears on disk only when it is whole and has the right MD5. */
public record Download(Patience patience, Meter meter, Consumer<String> warn) {
  public static final Patience PATIENCE =
      new Patience(3, Duration.ofSeconds(15), Duration.ofMillis(500));

  private static final int MAX_REDIRECTS = 10;
  private static final long MAX_BYTES = 1L << 30;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> TRY_LATER = Set.of(408, 429, 500, 502, 503, 504);

  /**
   * How long to persist.
   *
   * @param silence the longest wait for a connection or for the next bytes
   * @param pause the wait after the first attempt; it grows with each further one
   */
  public record Patience(int attempts, Duration silence, Duration pause) {}

  /** Hears how many bytes have come, of a total that is -1 while it is unknown. */
  public interface Meter {
    /** Reports the bytes so far. */
    void update(String activity, long done, long total);
  }

  /** An answer that asking again would not change. */
  private static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message);
    }
  }

  /** Refuses an address that is not one of HTTP or HTTPS. */
  public static URI requireMirror(URI mirror) {
    if (!canFetch(mirror)) {
      throw new InputException(
          "--mirror "
              + mirror
              + " is not an http:// or https:// address. For files on disk, use --data-dir.");
    }
    return mirror;
  }

  private static boolean canFetch(URI address) {
    String scheme = address.getScheme();
    return ("http".equalsIgnoreCase(scheme) || "https".equalsIgnoreCase(scheme))
        && address.getHost() != null
        && address.getPort() <= 0xFFFF;
  }

  /** Returns a file's address in a folder, whether or not that ends with a slash. */
  public static URI within(URI folder, String file) {
    String path = folder.getRawPath().replaceFirst("/*$", "/") + file;
    String query = folder.getRawQuery() == null ? "" : "?" + folder.getRawQuery();
    return URI.create(folder.getScheme() + "://" + folder.getRawAuthority() + path + query);
  }

  /** Downloads to the target, and tries again after a failure that may pass. */
  public void fetch(URI address, String md5, Path target) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        fetchOnce(address, md5, target);
        return;
      } catch (Refusal | FileSystemException e) {
        throw e;
      } catch (IOException e) {
        if (attempt == patience.attempts()) {
          throw e;
        }
        warn.accept("Downloading " + address + " failed: " + Causes.of(e) + ". Trying again.");
        sleep(patience.pause().multipliedBy(attempt));
      }
    }
  }

  /** Returns a file's start, unless it is what a download leaves in place of the file. */
  public static String refuseStandIn(Path file) throws IOException {
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = Text.decode(in.readNBytes(512));
    }
    if (start.isEmpty()) {
      throw new IOException("it is empty");
    }
    if (start.stripLeading().startsWith("<")) {
      throw new IOException("it is an HTML page, which a failed download saved under this name");
    }
    if (start.startsWith("version https://git-lfs")) {
      throw new IOException("it is a Git LFS pointer, which `git lfs pull` replaces with the data");
    }
    return start;
  }

  /** Follows redirects itself, because the JDK would not follow one from HTTP to HTTPS. */
  private void fetchOnce(URI first, String md5, Path target) throws IOException {
    URI address = first;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) patience.silence().toMillis());
      connection.setReadTimeout((int) patience.silence().toMillis());
      connection.setRequestProperty("Accept", "*/*");
      try {
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
          AtomicFile.write(
              target, out -> copy(connection, md5, "Downloading " + target.getFileName(), out));
          return;
        }
        if (!REDIRECTS.contains(status)) {
          String answer = "the server answered with HTTP status " + status;
          throw TRY_LATER.contains(status) ? new IOException(answer) : new Refusal(answer);
        }
        address = redirected(address, connection);
      } finally {
        connection.disconnect();
      }
    }
    throw new Refusal("the server redirected more than " + MAX_REDIRECTS + " times");
  }

  private static URI redirected(URI from, HttpURLConnection connection) throws Refusal {
    String location = connection.getHeaderField("Location");
    if (location == null) {
      throw new Refusal("the server redirected without saying where to");
    }
    URI next;
    try {
      next = from.resolve(location);
    } catch (IllegalArgumentException e) {
      throw new Refusal("the server redirected to a malformed address: " + Causes.of(e));
    }
    if (!canFetch(next)) {
      throw new Refusal("the server redirected to " + next + ", which is not an HTTP address");
    }
    return next;
  }

  private void copy(HttpURLConnection connection, String md5, String activity, OutputStream out)
      throws IOException {
    long total = connection.getContentLengthLong();
    long done = 0;
    Fingerprint hash = new Fingerprint("MD5");
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = connection.getInputStream()) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        meter.update(activity, done, total);
        out.write(buffer, 0, count);
        hash.add(buffer, count);
        done += count;
        if (done > MAX_BYTES) {
          throw new Refusal("the server sent more than 1 GB");
        }
      }
    }
    if (done < total) {
      throw new IOException("the connection closed after " + done + " of " + total + " bytes");
    }
    String found = hash.hex();
    if (!found.equals(md5)) {
      throw new IOException("its MD5 checksum is " + found + " instead of " + md5);
    }
    meter.update(activity, done, done);
  }

  private static void sleep(Duration pause) throws InterruptedIOException {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was interrupted");
    }
  }
}
