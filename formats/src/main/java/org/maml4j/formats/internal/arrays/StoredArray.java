package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Causes;

/**
 * An array in a {@code .npy}, {@code .npz} or safetensors file. NumPy's are read only when asked
 * for, so one that nobody wants may hold anything.
 *
 * @param key its name in the file; empty in a {@code .npy}
 * @param metadata that of a safetensors file
 */
public record StoredArray(
    Path file, String key, Supplier<PlainArray> content, Map<String, String> metadata) {
  private static final String NPY = ".npy";

  /** Lists the arrays in a file, or in a folder's files. Other kinds of file have none. */
  public static List<StoredArray> in(Path place) {
    if (!Files.isDirectory(place)) {
      return inFile(place);
    }
    try (Stream<Path> files = Files.list(place)) {
      return files
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .sorted()
          .flatMap(file -> inFile(file).stream())
          .toList();
    } catch (IOException e) {
      throw unreadable(place.toString(), e);
    }
  }

  private static List<StoredArray> inFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(NPY)) {
      return List.of(new StoredArray(file, "", () -> read(file, "", Npy::read), Map.of()));
    } else if (name.endsWith(".npz")) {
      return inArchive(file);
    } else if (name.endsWith(".safetensors")) {
      Safetensors all = Safetensors.read(file);
      return all.tensors().entrySet().stream()
          .map(tensor -> new StoredArray(file, tensor.getKey(), tensor::getValue, all.metadata()))
          .toList();
    }
    return List.of();
  }

  /** Returns its strings, if it is one of NumPy's arrays of them. */
  public Optional<List<String>> strings() {
    boolean numpy = !file.toString().toLowerCase(Locale.ROOT).endsWith(".safetensors");
    return numpy ? read(file, key, Npy::strings) : Optional.empty();
  }

  /** Reads an array in NumPy's format. */
  private interface Parser<T> {
    T parse(String name, InputStream in) throws IOException;
  }

  private static <T> T read(Path file, String key, Parser<T> parser) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(NPY)
        ? alone(file, parser)
        : archived(file, key, parser);
  }

  private static <T> T alone(Path file, Parser<T> parser) {
    try (InputStream in = Files.newInputStream(file)) {
      return parser.parse(file.toString(), in);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  private static List<StoredArray> inArchive(Path file) {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(entry -> entry.endsWith(NPY))
          .map(entry -> entry.substring(0, entry.length() - NPY.length()))
          .map(key -> new StoredArray(file, key, () -> read(file, key, Npy::read), Map.of()))
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "%s is not a whole .npz file: %s. Copy it again, or write it with numpy.savez."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  private static <T> T archived(Path file, String key, Parser<T> parser) {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      ZipEntry entry = zip.getEntry(key + NPY);
      CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
      T array = parser.parse(describe(file, key), in);
      in.transferTo(OutputStream.nullOutputStream());
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("its checksum is wrong");
      }
      return array;
    } catch (IOException e) {
      throw unreadable(describe(file, key), e);
    }
  }

  private static InputException unreadable(String name, IOException failure) {
    return new InputException(
        "Cannot read %s: %s. Check it, or copy it again.".formatted(name, Causes.of(failure)),
        failure);
  }

  private static String describe(Path file, String key) {
    return key.isEmpty() ? file.toString() : "\"" + key + "\" in " + file;
  }

  @Override
  public String toString() {
    return describe(file, key);
  }
}
