package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A pickle's bytes in order. Every length is checked against the file before it is used. */
final class PickleInput {
  private static final int LONGEST_LINE = 256;

  private final Source file;
  private final long size;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);
  private long bufferStart;

  /** Bytes that any thread can read from any position, as a file's are. */
  interface Source {
    /** Fills the buffer as far as it can. Returns the count, or -1 at the end. */
    int read(ByteBuffer buffer, long position) throws IOException;
  }

  PickleInput(FileChannel file) throws IOException {
    this.file = file::read;
    this.size = file.size();
  }

  PickleInput(byte[] bytes) {
    this.size = bytes.length;
    this.file =
        (into, position) -> {
          int count = (int) Math.min(into.remaining(), bytes.length - position);
          into.put(bytes, (int) position, count);
          return count > 0 ? count : -1;
        };
  }

  long position() {
    return bufferStart + buffer.position();
  }

  int next() throws IOException {
    if (!buffer.hasRemaining()) {
      bufferStart = position();
      if (file.read(buffer.clear(), bufferStart) <= 0) {
        throw new IOException("it ends early, as after a download that was cut short");
      }
      buffer.flip();
    }
    return buffer.get() & 0xFF;
  }

  /** Reads an unsigned little-endian number of up to 8 bytes. */
  long unsigned(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) next() << (8 * i);
    }
    return value;
  }

  /** Reads a length of so many bytes, which the rest of the file must have room for. */
  long length(int bytes) throws IOException {
    long length = unsigned(bytes);
    long left = size - position();
    if (Long.compareUnsigned(length, left) > 0) {
      throw new IOException(
          "it claims "
              + Long.toUnsignedString(length)
              + " more bytes where "
              + left
              + " are left, as after a download that was cut short");
    }
    return length;
  }

  byte[] bytes(int count) throws IOException {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) next();
    }
    return bytes;
  }

  String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int letter = next(); letter != '\n'; letter = next()) {
      if (line.length() == LONGEST_LINE) {
        throw damaged("a name without an end");
      }
      line.append((char) letter);
    }
    return line.toString();
  }

  /** Steps over a string, and returns where it lies. */
  StoredString skip(long length, boolean isText) {
    StoredString string = new StoredString(file, position(), length, isText);
    if (length <= buffer.remaining()) {
      buffer.position(buffer.position() + (int) length);
    } else {
      bufferStart = position() + length;
      buffer.limit(0);
    }
    return string;
  }

  IOException damaged(String finding) {
    return new IOException("it is damaged: " + finding + " before byte " + position());
  }
}
