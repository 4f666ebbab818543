package org.maml4j.formats.internal.files;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A hash of a sequence of texts, numbers and bytes: SHA-256 unless another is asked for. */
public final class Fingerprint {
  private final MessageDigest digest;

  /** Starts a SHA-256 hash. */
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

  /** Adds a text after its length, so that two texts never run together. */
  public Fingerprint add(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return add(bytes.length).add(bytes, bytes.length);
  }

  /** Adds a number as 8 big-endian bytes. */
  public Fingerprint add(long number) {
    return add(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES);
  }

  /** Adds the first bytes of an array. */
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

  /** Returns the hash in hexadecimal, and starts afresh. */
  public String hex() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
