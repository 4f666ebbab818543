package org.maml4j.internal.torch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs TorchScript functions as the methods of a saved module, with no Python involved. */
final class ScriptArchive {
  private static final Pattern DEFINITION = Pattern.compile("(?m)^def (\\w+)\\(");
  private static final String HEADER =
      """
      class Ops(Module):
        __parameters__ = []
        __buffers__ = []
        training : bool
      """;

  // Pickles of an empty tuple, and of an Ops whose only attribute is training = True.
  private static final String CONSTANTS = "\200\002).";
  private static final String MODULE = "\200\002c__torch__\nOps\n)\201}(X\010\0\0\0training\210ub.";

  private ScriptArchive() {}

  static byte[] of(String functions, int version) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      add(zip, "version", version + "\n");
      add(zip, "constants.pkl", CONSTANTS);
      add(zip, "data.pkl", MODULE);
      add(zip, "code/__torch__.py", HEADER + asMethods(functions).indent(2));
    }
    return bytes.toByteArray();
  }

  /** Gives each function a {@code self}, and routes the calls between them through it. */
  private static String asMethods(String functions) {
    String names =
        DEFINITION
            .matcher(functions)
            .results()
            .map(m -> m.group(1))
            .collect(Collectors.joining("|"));
    String routed = functions.replaceAll("(?<![\\w.]|def )(" + names + ")\\(", "self.$1(");
    return DEFINITION.matcher(routed).replaceAll("def $1(self: __torch__.Ops, ");
  }

  private static void add(ZipOutputStream zip, String name, String content) throws IOException {
    zip.putNextEntry(new ZipEntry("ops/" + name));
    zip.write(content.getBytes(ISO_8859_1));
    zip.closeEntry();
  }
}
