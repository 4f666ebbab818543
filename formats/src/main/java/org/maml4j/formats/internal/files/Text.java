package org.maml4j.formats.internal.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Text as editors, spreadsheets and PowerShell save it. */
public final class Text {
  private Text() {}

  /**
   * Decodes UTF-16 after its byte-order mark, else UTF-8, else Windows-1252. A mark is dropped. No
   * detector guesses further, because a wrong guess would rename a class.
   */
  public static String decode(byte[] bytes) {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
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
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }
}
