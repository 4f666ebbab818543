package org.maml4j.experiments.internal.catalog;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.models.internal.TracedModule;

/** Hashes of compiled code. Dates and manifests are left out, so a rebuild changes nothing. */
final class CodeHash {
  private CodeHash() {}

  /** Hashes a jar, a folder of classes or an exported module, and runs none. */
  static String in(Path source) throws IOException {
    if (TracedModule.mayBe(source)) {
      return TracedModule.hash(source);
    }
    Map<String, Object> files = new TreeMap<>();
    if (Files.isDirectory(source)) {
      try (Stream<Path> all = Files.walk(source)) {
        // The folder may be the working directory, with runs and logs in it.
        for (Path file : all.filter(path -> path.toString().endsWith(".class")).toList()) {
          CRC32 checksum = new CRC32();
          checksum.update(Files.readAllBytes(file));
          files.put(source.relativize(file).toString().replace('\\', '/'), checksum.getValue());
        }
      }
    } else {
      try (ZipFile jar = new ZipFile(source.toFile())) {
        jar.stream().filter(e -> !e.isDirectory()).forEach(e -> files.put(e.getName(), e.getCrc()));
      }
    }
    files.keySet().removeIf(name -> name.startsWith("META-INF/"));
    return ContentHash.ofRequest(files);
  }

  /**
   * Hashes all that lies with a class. One from a notebook lies nowhere and gets a new hash each
   * time, so that its runs are never mistaken for those of other code.
   */
  static String of(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    try {
      if (source != null && source.getLocation() != null) {
        Path path = Path.of(source.getLocation().toURI());
        if (!Files.isDirectory(path)
            || Files.exists(path.resolve(type.getName().replace('.', '/') + ".class"))) {
          return in(path);
        }
      }
      return unknown();
    } catch (IOException | URISyntaxException | RuntimeException notAFile) {
      return unknown();
    }
  }

  private static String unknown() {
    return UUID.randomUUID().toString().replace("-", "");
  }
}
