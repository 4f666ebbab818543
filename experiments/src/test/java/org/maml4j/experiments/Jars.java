package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.maml4j.experiments.plugin.Plugin;

/** Builds a plugin's jar as the manual says. */
final class Jars {
  private Jars() {}

  /** Compiles one public class, and lists it, or the class nested in it, as the plugin. */
  static Path pack(Path dir, String plugin, String source) throws IOException {
    Path classes = Files.createTempDirectory(dir, "classes");
    Path file = Files.writeString(dir.resolve(plugin.split("\\$")[0] + ".java"), source);
    Path services = Files.createDirectories(classes.resolve("META-INF/services"));
    Files.writeString(services.resolve(Plugin.class.getName()), plugin + "\n");
    Path jar = dir.resolve("mine.jar");
    String classPath = System.getProperty("java.class.path");
    tool("javac", "-proc:none", "-cp", classPath, "-d", classes.toString(), file.toString());
    tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
