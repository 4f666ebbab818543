package org.maml4j.tasksets.internal.images;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/**
 * A file of decoded images: the pixels, their index, the index's length, and a CRC-32C of all that.
 *
 * <p>It needs no lock. A file is never changed, only replaced whole, and processes that build it at
 * once write the same bytes.
 *
 * <p>The index ends with the images' width and the classes' superclasses, unless the images are
 * square and there are none.
 *
 * @param stamp changes whenever the source does
 */
public record ImageCache(
    Path file, String stamp, Resize resize, boolean skipsBadImages, Progress progress) {
  /** Raise the version when the layout or any decoded pixel changes. */
  private static final String VERSION = "maml4j images 5";

  /** Returns the cache of one source in one format. A source that changes keeps its file. */
  public static ImageCache of(
      String name, String origin, String stamp, ImageFormat format, Loading loading) {
    String key = new Fingerprint().add(origin).hex().substring(0, 16);
    Path file =
        loading.cacheDir().resolve("decoded").resolve(name + "-" + format + "-" + key + ".images");
    return new ImageCache(
        file,
        format + " " + stamp,
        format.resize(),
        loading.toleratesBadImages(),
        loading.progress());
  }

  /** Returns the cached images if they are whole and current; otherwise decodes and keeps them. */
  public ImageStore open(Supplier<ImageSource> source) {
    if (Files.exists(file)) {
      try {
        Optional<ImageStore> current = read();
        if (current.isPresent()) {
          return current.get();
        }
      } catch (IOException e) {
        progress.warn(
            "The cache " + file + " is damaged (" + Causes.of(e) + "), so it is rebuilt.");
      }
    }
    return build(source.get());
  }

  private ImageStore build(ImageSource source) {
    try {
      AtomicFile.write(file, out -> write(source, out));
      return read().orElseThrow(() -> new IOException("another process replaced it"));
    } catch (IOException e) {
      progress.warn(
          "The cache "
              + file
              + " cannot be written ("
              + Causes.of(e)
              + "), so every start decodes the images again. Set MAML_CACHE_DIR to a folder that"
              + " can be written to.");
      return ImageStore.inMemory(source, progress);
    }
  }

  private void write(ImageSource source, OutputStream target) throws IOException {
    CRC32C checksum = new CRC32C();
    DataOutputStream out = new DataOutputStream(new CheckedOutputStream(target, checksum));
    ImageSource.Drained all = source.<IOException>drainTo(out::write, progress);
    byte[] index = encode(all);
    out.write(index);
    out.writeInt(index.length);
    out.writeInt((int) checksum.getValue());
  }

  private byte[] encode(ImageSource.Drained all) throws IOException {
    ImageIndex index = all.index();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeUTF(VERSION);
    out.writeUTF(stamp);
    out.writeUTF(all.fingerprint());
    out.writeInt(index.format().channels());
    out.writeInt(index.format().extent().height());
    out.writeInt(index.classes().size());
    for (ImageClass each : index.classes()) {
      out.writeUTF(each.name());
      out.writeInt(each.images());
      out.writeUTF(each.split() == null ? "" : ClassSplit.word(each.split()));
    }
    writeTexts(index.files(), out);
    out.writeInt(index.skipped().size());
    for (ImageIndex.Skipped each : index.skipped()) {
      out.writeUTF(each.fault());
      out.writeUTF(ClassSplit.word(each.split()));
    }
    writeTexts(index.warnings(), out);
    for (long hash : all.hashes()) {
      out.writeLong(hash);
    }
    List<String> parents =
        index.classes().stream()
            .map(each -> Objects.requireNonNullElse(each.parent(), ""))
            .toList();
    if (!index.format().extent().isSquare() || !parents.stream().allMatch(String::isEmpty)) {
      out.writeInt(index.format().extent().width());
      writeTexts(parents, out);
    }
    return bytes.toByteArray();
  }

  private static void writeTexts(List<String> texts, DataOutputStream out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      out.writeUTF(text);
    }
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(in.readUTF());
    }
    return texts;
  }

  /** Returns nothing if the file is of another source or version, and throws if it is damaged. */
  private Optional<ImageStore> read() throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(checkedIndex(channel)));
      if (!in.readUTF().equals(VERSION) || !in.readUTF().equals(stamp)) {
        return Optional.empty();
      }
      String fingerprint = in.readUTF();
      int channels = in.readInt();
      Extent extent = Extent.square(in.readInt());
      List<ImageClass> classes = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        classes.add(
            new ImageClass(
                in.readUTF(), in.readInt(), ClassSplit.named(in.readUTF()).orElse(null), null));
      }
      List<String> files = readTexts(in);
      List<ImageIndex.Skipped> skipped = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        skipped.add(
            new ImageIndex.Skipped(in.readUTF(), ClassSplit.named(in.readUTF()).orElse(null)));
      }
      List<String> warnings = readTexts(in);
      long[] hashes = new long[classes.stream().mapToInt(ImageClass::images).sum()];
      ByteBuffer.wrap(in.readNBytes(hashes.length * Long.BYTES)).asLongBuffer().get(hashes);
      if (in.available() > 0) {
        extent = new Extent(extent.height(), in.readInt());
        Iterator<String> parents = readTexts(in).iterator();
        classes.replaceAll(each -> each.under(parents.next()));
      }
      ImageIndex index =
          new ImageIndex(
              new ImageFormat(channels, extent, resize), classes, files, skipped, warnings);
      // A cache that lacks images serves only runs that skip them; others must get the error.
      return index.skipped().isEmpty() || skipsBadImages
          ? Optional.of(ImageStore.mapped(channel, index, fingerprint, hashes))
          : Optional.empty();
    }
  }

  private static byte[] checkedIndex(FileChannel channel) throws IOException {
    long indexEnd = channel.size() - 2 * Integer.BYTES;
    if (indexEnd <= 0) {
      throw new IOException("it is cut short");
    }
    ByteBuffer tail = ByteBuffer.wrap(bytesAt(channel, indexEnd, 2 * Integer.BYTES));
    int length = tail.getInt();
    if (length < 0
        || length > indexEnd
        || tail.getInt() != Checksums.crc32c(channel, indexEnd + Integer.BYTES)) {
      throw new IOException("its checksum is wrong");
    }
    return bytesAt(channel, indexEnd - length, length);
  }

  private static byte[] bytesAt(FileChannel channel, long start, int length) throws IOException {
    byte[] bytes = new byte[length];
    new DataInputStream(Channels.newInputStream(channel.position(start))).readFully(bytes);
    return bytes;
  }
}
