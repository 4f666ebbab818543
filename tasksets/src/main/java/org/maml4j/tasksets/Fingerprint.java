package org.maml4j.tasksets;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A hash of a sequence of texts, numbers and bytes: SHA-256 unless another is asked for. */
final class Fingerprint {
  private final MessageDigest digest;

  Fingerprint() {
    this("SHA-256");
  }

  Fingerprint(String algorithm) {
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime lacks " + algorithm + ".", e);
    }
  }

  Fingerprint add(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return add(bytes.length).add(bytes, bytes.length);
  }

  Fingerprint add(long number) {
    return add(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES);
  }

  Fingerprint add(byte[] bytes, int length) {
    digest.update(bytes, 0, length);
    return this;
  }

  String hex() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
