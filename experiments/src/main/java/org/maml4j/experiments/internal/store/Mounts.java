package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.formats.internal.files.Text;

/** What Linux says of the file systems that are mounted. */
record Mounts(List<String> lines) {
  /** Lustre's option, and those of NFS that cover the POSIX locks which Java takes. */
  private static final Set<String> LOCAL_LOCKS =
      Set.of("localflock", "nolock", "local_lock=all", "local_lock=posix");

  /** Returns this process's; none on other systems. */
  static Mounts current() {
    try {
      return new Mounts(
          Text.decode(Files.readAllBytes(Path.of("/proc/self/mounts"))).lines().toList());
    } catch (IOException notLinux) {
      return new Mounts(List.of());
    }
  }

  /** Returns the option, if any, that keeps other machines from seeing a lock in this folder. */
  Optional<String> localLocks(Path realFolder) {
    String folder = realFolder + "/";
    String longest = "";
    String options = "";
    for (String line : lines) {
      // Device, mount point, type, options. Of two mounts on one point, the later covers the other.
      List<String> fields = List.of(line.split(" ", -1));
      String point =
          fields.size() < 4 ? "?" : (fields.get(1).replace("\\040", " ") + "/").replace("//", "/");
      if (folder.startsWith(point) && point.length() >= longest.length()) {
        longest = point;
        options = fields.get(3);
      }
    }
    return Stream.of(options.split(",", -1)).filter(LOCAL_LOCKS::contains).findFirst();
  }
}
