package org.maml4j.formats.internal.arrays;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileStamp;

/**
 * Reads the tensors in a file of {@code torch.save}, and runs none of its code.
 *
 * <p>The zip format has {@code data.pkl}, and {@code data/KEY} for each storage, in one folder. The
 * legacy format has five pickles (a magic number, a version, the system, the object, the storages'
 * keys), and then each storage's count of elements and its bytes.
 */
public final class TorchFile {
  static final long LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  private static final BigInteger MAGIC = new BigInteger("1950a86a20f9469cfc6c", 16);

  /** Half precision, tied weights and views may multiply a file's size, but not without end. */
  private static final int MOST_GROWTH = 16;

  private static final long SPARE_BYTES = 16 << 20;

  /** A run's defaults depend on the file, so it is asked for several times in a row. */
  private static SoftReference<Map.Entry<String, Map<String, PlainArray>>> latest =
      new SoftReference<>(null);

  private final TorchPickle dialect = new TorchPickle();
  private long bytesLeft;

  private interface Storages {
    /** Returns a storage's little-endian bytes. */
    byte[] read(TorchPickle.Storage storage) throws IOException;
  }

  private TorchFile(long size) {
    bytesLeft = MOST_GROWTH * size + SPARE_BYTES;
  }

  /** Tells by its first bytes whether a file is a zip, a pickle or a tar, as PyTorch's are. */
  public static boolean isOne(Path file) {
    String start = start(file);
    // A safetensors file may begin with any bytes, but its ninth opens the header.
    return start.startsWith("PK\3\4")
        || isTar(start)
        || (start.startsWith("\u0080") && !start.startsWith("\0\0\0{", 5));
  }

  /** Tells whether a file is in PyTorch's zip format, and not some other zip such as a jar. */
  public static boolean isZipped(Path file) {
    try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
      return folder(zip).isPresent()
          && zip.stream().noneMatch(e -> e.getName().startsWith("META-INF/"));
    } catch (IOException notAZip) {
      return false;
    }
  }

  private static Optional<String> folder(ZipFile zip) {
    return zip.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.matches("[^/]*/data\\.pkl"))
        .map(name -> name.substring(0, name.indexOf('/') + 1))
        .findFirst();
  }

  private static boolean isTar(String start) {
    return start.startsWith("ustar", 257);
  }

  private static String start(Path file) {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(262), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /**
   * Returns the tensors by their paths, such as {@code state_dict.module.conv1.weight}. Half
   * precision becomes float32, exactly, and integers other than uint8 become int64.
   */
  public static synchronized Map<String, PlainArray> read(Path file) {
    try {
      String stamp = file.toAbsolutePath() + " " + FileStamp.of(file);
      Map.Entry<String, Map<String, PlainArray>> last = latest.get();
      if (last == null || !last.getKey().equals(stamp)) {
        last = Map.entry(stamp, Collections.unmodifiableMap(parse(file)));
        latest = new SoftReference<>(last);
      }
      return last.getValue();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static Map<String, PlainArray> parse(Path file) {
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    String start = start(file);
    try {
      if (isTar(start) && !start.startsWith("PK") && !start.startsWith("\u0080")) {
        throw new IOException("it is a tar archive, which has to be unpacked or saved anew");
      }
      AtomicFile.uninterrupted(
          () -> {
            TorchFile reader = new TorchFile(Files.size(file));
            tensors.putAll(start.startsWith("PK") ? reader.zip(file) : reader.legacy(file));
          });
      return tensors;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static InputException unreadable(Path file, IOException cause) {
    return new InputException(
        "Cannot read %s: %s. Give a file that torch.save(model.state_dict(), path) wrote."
            .formatted(file, Causes.of(cause)),
        cause);
  }

  private Map<String, PlainArray> zip(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
      String folder =
          folder(zip)
              .orElseThrow(() -> new IOException("it is a zip archive without PyTorch's data.pkl"));
      if (zip.getEntry(folder + "constants.pkl") != null) {
        throw new IOException("it is a TorchScript program, as torch.jit.save writes");
      }
      boolean bigEndian =
          zip.getEntry(folder + "byteorder") != null
              && new String(entry(zip, folder + "byteorder"), StandardCharsets.US_ASCII)
                  .equals("big");
      Object root = Unpickler.read(new PickleInput(entry(zip, folder + "data.pkl")), dialect);
      return gather(
          root,
          storage -> {
            byte[] bytes = entry(zip, folder + "data/" + storage.key());
            if (bytes.length != storage.count() * storage.type().width()) {
              throw new IOException("it is damaged: a storage has another size than is stated");
            } else if (bigEndian) {
              storage.type().swap(bytes);
            }
            return bytes;
          });
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new IOException(
          "it is a damaged zip archive, as after a download that was cut short", e);
    }
  }

  private byte[] entry(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new IOException("it is damaged: a storage is missing");
    }
    int size = reserve(entry.getSize());
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes(size);
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      // PyTorch can be told to write zeros in place of checksums.
      if (entry.getCrc() != 0 && entry.getCrc() != checksum.getValue()) {
        throw new IOException("it is damaged: a part does not match its checksum");
      }
      return bytes;
    }
  }

  private Map<String, PlainArray> legacy(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      PickleInput in = new PickleInput(channel);
      if (!MAGIC.equals(Unpickler.read(in, dialect))) {
        throw new IOException("it is a pickle, but not one of torch.save");
      }
      Unpickler.read(in, dialect);
      Unpickler.read(in, dialect);
      Object root = Unpickler.read(in, dialect);
      Map<String, StoredString> places = new HashMap<>();
      for (Object key : Unpickler.read(in, dialect) instanceof List<?> keys ? keys : List.of()) {
        TorchPickle.Storage storage = dialect.storage(key);
        if (storage == null || in.unsigned(Long.BYTES) != storage.count()) {
          throw in.damaged("a storage that is not as stated");
        }
        long length = storage.count() * storage.type().width();
        if (length > channel.size() - in.position()) {
          throw new IOException("it ends early, as after a download that was cut short");
        }
        places.put(storage.key(), in.skip(length, false));
      }
      return gather(
          root,
          storage -> {
            StoredString place = places.get(storage.key());
            if (place == null) {
              throw new IOException("it is damaged: a storage is missing");
            }
            return place.read(0, reserve(place.length()));
          });
    }
  }

  /** Holds one storage at a time. */
  private Map<String, PlainArray> gather(Object root, Storages storages) throws IOException {
    Map<String, StridedTensor> found = TensorTree.of(root);
    if (found.isEmpty()) {
      throw new IOException("it holds no dict of tensors");
    }
    Map<TorchPickle.Storage, Set<StridedTensor>> sharing = new LinkedHashMap<>();
    long total = 0;
    for (StridedTensor tensor : found.values()) {
      if (sharing.computeIfAbsent(tensor.storage(), key -> new LinkedHashSet<>()).add(tensor)) {
        total += reserve(tensor.decodedBytes());
      }
    }
    if (total > Runtime.getRuntime().maxMemory() / 2) {
      throw new IOException(
          "its tensors take %d MB, which is over half of the heap that -Xmx allows"
              .formatted(total >> 20));
    }
    Map<StridedTensor, PlainArray> values = new HashMap<>();
    for (Map.Entry<TorchPickle.Storage, Set<StridedTensor>> shared : sharing.entrySet()) {
      byte[] stored = storages.read(shared.getKey());
      shared.getValue().forEach(tensor -> values.put(tensor, tensor.gather(stored)));
    }
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    found.forEach((name, tensor) -> tensors.put(name, values.get(tensor)));
    return tensors;
  }

  /** Returns a count of bytes that may be allocated. */
  private int reserve(long bytes) throws IOException {
    if (bytes < 0 || bytes > bytesLeft) {
      throw new IOException("it would unpack to over " + MOST_GROWTH + " times its size");
    } else if (bytes > LARGEST_ARRAY) {
      throw new IOException("one of its storages is over 2 GB");
    }
    bytesLeft -= bytes;
    return (int) bytes;
  }
}
