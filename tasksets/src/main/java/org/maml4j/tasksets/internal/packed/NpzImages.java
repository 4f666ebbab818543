package org.maml4j.tasksets.internal.packed;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;

/**
 * The array {@code images} of an {@code .npz}, which may be many times the heap. It is read where
 * it lies, or from an unpacked copy if it is compressed.
 *
 * @param start the place of the first pixel in the file
 */
record NpzImages(FileChannel file, long start, ImageStack stack) implements PackedClass.Pixels {
  private static final Pattern BYTES_IN_ROW_ORDER =
      Pattern.compile(
          "(?s)\u0093NUMPY.*'descr': '.?u1', 'fortran_order': False, 'shape': \\(([\\dL, ]*)\\).*");
  private static final Pattern AXIS = Pattern.compile("\\d{1,18}");

  /** The magic word, the version and the header's length, in the version that such arrays get. */
  private static final int PREAMBLE = 10;

  static NpzImages open(Path path, OpenFiles open) throws IOException {
    try (ArchiveInputStream<?> zip =
        new ZipArchiveInputStream(new BufferedInputStream(Files.newInputStream(path), 1 << 16))) {
      for (ArchiveEntry each = zip.getNextEntry(); each != null; each = zip.getNextEntry()) {
        if (each instanceof ZipArchiveEntry entry && entry.getName().equals("images.npy")) {
          return open(path, entry, new CheckedInputStream(zip, new CRC32()), open);
        }
      }
    }
    throw new IOException("it has no array \"images\"");
  }

  private static NpzImages open(
      Path path, ZipArchiveEntry entry, CheckedInputStream in, OpenFiles open) throws IOException {
    byte[] preamble = Arrays.copyOf(in.readNBytes(PREAMBLE), PREAMBLE);
    int length = ByteBuffer.wrap(preamble).order(ByteOrder.LITTLE_ENDIAN).getChar(PREAMBLE - 2);
    ImageStack stack =
        shape(
            new String(preamble, StandardCharsets.ISO_8859_1)
                + new String(in.readNBytes(length), StandardCharsets.ISO_8859_1));
    long needed = (long) stack.images() * stack.imageBytes();
    NpzImages images;
    long held;
    if (entry.getMethod() == ZipEntry.STORED) {
      images = new NpzImages(open.channel(path), entry.getDataOffset() + PREAMBLE + length, stack);
      held = in.transferTo(OutputStream.nullOutputStream());
    } else {
      images = new NpzImages(open.unpack(in, needed + 1), 0, stack);
      held = images.file().size();
    }
    if (held != needed) {
      throw new IOException(
          "images does not have the %s bytes that its shape needs, as after a download that was cut short"
              .formatted(needed));
    }
    // A zip that was written to a pipe states its checksums only later.
    if (entry.getCrc() != ZipArchiveEntry.CRC_UNKNOWN
        && entry.getCrc() != in.getChecksum().getValue()) {
      throw new IOException("its checksum is wrong");
    }
    return images;
  }

  private static ImageStack shape(String header) throws IOException {
    Matcher found = BYTES_IN_ROW_ORDER.matcher(header);
    if (!found.matches()) {
      throw new IOException("images is not a NumPy array of uint8 in C order");
    }
    return ImageStack.of(
        "images",
        AXIS.matcher(found.group(1))
            .results()
            .mapToLong(axis -> Long.parseLong(axis.group()))
            .toArray());
  }

  @Override
  public Picture of(int image, ImageFormat format) throws IOException {
    ByteBuffer pixels = ByteBuffer.allocate(stack.imageBytes());
    while (pixels.hasRemaining()) {
      if (file.read(pixels, start + (long) image * pixels.capacity() + pixels.position()) < 0) {
        throw new EOFException("it shrank while it was read");
      }
    }
    return stack.picture(pixels.array(), format);
  }
}
