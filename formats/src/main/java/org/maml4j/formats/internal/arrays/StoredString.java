package org.maml4j.formats.internal.arrays;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A long string of a pickle, left in its file so that pixels never fill the heap.
 *
 * <p>Under protocol 2, Python 3 writes bytes as text, in which UTF-8 gives each value from 128 up
 * two bytes. One pass over such text notes where every 4,096th value starts.
 */
final class StoredString {
  private static final int STRIDE = 4096;

  private final PickleInput.Source file;
  private final long start;
  private final long stored;
  private final boolean isText;
  private @Nullable Index index;

  /** How many values a text has, and the offset of value {@code i * STRIDE} for each i. */
  private static final class Index {
    final long values;
    final long[] offsets;

    Index(long values, long[] offsets) {
      this.values = values;
      this.offsets = offsets;
    }
  }

  StoredString(PickleInput.Source file, long start, long stored, boolean isText) {
    this.file = file;
    this.start = start;
    this.stored = stored;
    this.isText = isText;
  }

  /** Returns how many bytes the string stands for. */
  long length() throws IOException {
    return isText ? index().values : stored;
  }

  /** Returns some of those bytes, on any thread. */
  byte[] read(long from, int count) throws IOException {
    if (!isText) {
      return raw(from, count);
    }
    long offset = index().offsets[(int) (from / STRIDE)];
    int before = (int) (from % STRIDE);
    byte[] text = raw(offset, (int) Math.min(2L * (before + count), stored - offset));
    byte[] values = new byte[count];
    int at = 0;
    for (int i = -before; i < count; i++) {
      int value = text[at++];
      if (value < 0) {
        value = (value << 6) | (text[at++] & 0x3F);
      }
      values[Math.max(i, 0)] = (byte) value;
    }
    return values;
  }

  private synchronized Index index() throws IOException {
    if (index == null) {
      index = scan();
    }
    return index;
  }

  private Index scan() throws IOException {
    LongStream.Builder offsets = LongStream.builder();
    long values = 0;
    int owed = 0; // 1 between the two bytes of a value
    int faults = 0;
    for (long offset = 0; offset < stored; offset += 1 << 16) {
      byte[] block = raw(offset, (int) Math.min(1 << 16, stored - offset));
      // Pixels are as good as random, so arithmetic is several times quicker than branches here.
      for (int i = 0; i < block.length; i++) {
        int unit = block[i];
        int leads = (unit >> 7) & (unit >> 6) & 1;
        int follows = ((unit >> 7) & 1) ^ leads;
        faults |= (owed ^ follows) | (-leads & ((unit & 0xFE) ^ 0xC2));
        owed = leads;
        if ((values & (STRIDE - 1)) == 0 && follows == 0) {
          offsets.add(offset + i);
        }
        values += 1 - follows;
      }
    }
    if ((faults | owed) != 0) {
      throw new IOException("it is damaged: the array at byte " + start + " is not Latin-1 text");
    }
    return new Index(values, offsets.build().toArray());
  }

  private byte[] raw(long offset, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, start + offset + bytes.position()) < 0) {
        throw new EOFException("it shrank while it was read");
      }
    }
    return bytes.array();
  }
}
