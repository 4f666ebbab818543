package org.maml4j.tasksets.internal.images;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Checksums that are quick enough to take of a whole file at every start. */
final class Checksums {
  private Checksums() {}

  /** Returns the CRC-32C of a file's first {@code length} bytes. */
  static int crc32c(FileChannel file, long length) throws IOException {
    CRC32C checksum = new CRC32C();
    ByteBuffer buffer = ByteBuffer.allocate(1 << 18);
    for (long done = 0; done < length; done += buffer.limit()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - done));
      if (file.read(buffer, done) < 0) {
        throw new EOFException("it shrank while it was read");
      }
      checksum.update(buffer.flip());
    }
    return (int) checksum.getValue();
  }
}
