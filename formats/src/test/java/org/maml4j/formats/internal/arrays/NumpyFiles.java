package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes NumPy's formats from their specification. */
public final class NumpyFiles {
  private NumpyFiles() {}

  /** Takes the elements in the order in which the file holds them. */
  public static byte[] npy(String descr, boolean fortran, String shape, double... values) {
    String header =
        "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n"
            .formatted(descr, fortran ? "True" : "False", shape);
    int width = descr.length() > 2 ? Integer.parseInt(descr.substring(2)) : 8;
    ByteBuffer file = ByteBuffer.allocate(10 + header.length() + values.length * width);
    file.put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1));
    file.order(ByteOrder.LITTLE_ENDIAN).putShort((short) header.length());
    file.put(header.getBytes(StandardCharsets.ISO_8859_1));
    file.order(descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    for (double value : values) {
      switch (descr.substring(1)) {
        case "f4" -> file.putFloat((float) value);
        case "f8" -> file.putDouble(value);
        case "i1", "u1" -> file.put((byte) (long) value);
        case "i2", "u2", "f2", "V2" -> file.putShort((short) (long) value);
        case "i4", "u4" -> file.putInt((int) (long) value);
        default -> file.putLong((long) value);
      }
    }
    return file.array();
  }

  public static void npz(Path file, Map<String, byte[]> arrays) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> array : arrays.entrySet()) {
        zip.putNextEntry(new ZipEntry(array.getKey() + ".npy"));
        zip.write(array.getValue());
      }
    }
  }
}
