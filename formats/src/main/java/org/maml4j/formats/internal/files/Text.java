package org.maml4j.formats.internal.files;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Text as editors, spreadsheets and PowerShell save it. */
public final class Text {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final int BUFFER = 1 << 16;

  private Text() {}

  /**
   * Decodes UTF-16 after its byte-order mark, else UTF-8, else Windows-1252. A mark is dropped. No
   * detector guesses further, because a wrong guess would rename a class.
   */
  public static String decode(byte[] bytes) {
    try (BOMInputStream in = unmarked(new ByteArrayInputStream(bytes))) {
      byte[] rest = in.readAllBytes();
      return !in.hasBOM() || in.hasBOM(ByteOrderMark.UTF_8)
          ? utf8OrWindows(rest)
          : new String(rest, in.getBOMCharsetName());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String utf8OrWindows(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, WINDOWS);
    }
  }

  /** A file of text that is too large to be decoded at once. */
  public record Source(Path file, Charset charset) {
    /** Starts at the first character, after any byte-order mark. */
    public BufferedReader open() throws IOException {
      return new BufferedReader(new InputStreamReader(unmarked(file), charset), BUFFER);
    }
  }

  /** Goes through a file once, to find the encoding that {@link #decode} would use. */
  public static Source of(Path file) throws IOException {
    return of(file, Long.MAX_VALUE);
  }

  /** Finds the encoding of a file's first characters, for one who reads no further. */
  public static Source of(Path file, long characters) throws IOException {
    try (BOMInputStream in = unmarked(file)) {
      if (in.hasBOM() && !in.hasBOM(ByteOrderMark.UTF_8)) {
        return new Source(file, Charset.forName(in.getBOMCharsetName()));
      }
      IOUtils.skip(new InputStreamReader(in, StandardCharsets.UTF_8.newDecoder()), characters);
      return new Source(file, StandardCharsets.UTF_8);
    } catch (CharacterCodingException notUtf8) {
      return new Source(file, WINDOWS);
    }
  }

  private static BOMInputStream unmarked(Path file) throws IOException {
    return unmarked(Files.newInputStream(file));
  }

  private static BOMInputStream unmarked(InputStream in) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(in)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }
}
