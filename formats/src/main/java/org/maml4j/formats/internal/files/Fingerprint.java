package org.maml4j.formats.internal.files;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A hash of a sequence of texts, numbers and bytes: SHA-256 unless another is asked for. */
public final class Fingerprint {
  private final MessageDigest digest;

  public Fingerprint() {
    this("SHA-256");
  }

  Fingerprint(String algorithm) {
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime lacks " + algorithm + ".", e);
    }
  }

  public Fingerprint add(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return add(bytes.length).add(bytes, bytes.length);
  }

  public Fingerprint add(long number) {
    return add(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES);
  }

  public Fingerprint add(byte[] bytes, int length) {
    digest.update(bytes, 0, length);
    return this;
  }

  /** Adds the bytes that remain in a buffer. */
  public Fingerprint add(ByteBuffer bytes) {
    digest.update(bytes);
    return this;
  }

  /** Adds a text and a line break, with no length before them. */
  public Fingerprint addLine(String line) {
    return add(ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.UTF_8)));
  }

  public String hex() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
