package org.maml4j.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A block of Java in the manual. */
record Example(Path page, long line, String code) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java\\R(.*?)^ *```");
  private static final String IMPORTS =
      """
      import static org.maml4j.Losses.*;
      import ai.djl.basicdataset.cv.classification.ImageFolder;
      import ai.djl.ndarray.NDArray;
      import ai.djl.ndarray.types.*;
      import ai.djl.nn.*;
      import ai.djl.nn.core.*;
      import ai.djl.nn.norm.*;
      import ai.djl.nn.recurrent.*;
      import java.nio.file.Path;
      import java.util.*;
      import org.apache.spark.api.java.JavaSparkContext;
      import org.maml4j.*;
      import org.maml4j.algorithms.*;
      import org.maml4j.experiments.*;
      import org.maml4j.experiments.analysis.*;
      import org.maml4j.experiments.plugin.*;
      import org.maml4j.layers.*;
      import org.maml4j.models.Models;
      import org.maml4j.optim.*;
      import org.maml4j.rl.*;
      import org.maml4j.spark.Spark;
      import org.maml4j.spec.*;
      import org.maml4j.tasksets.*;
      """;

  /** Finds all but whole files with their own imports, which other tests pack and run. */
  static List<Example> in(Path project) throws IOException {
    List<Path> pages = new ArrayList<>(List.of(project.resolve("README.md")));
    try (Stream<Path> docs = Files.list(project.resolve("docs"))) {
      docs.filter(page -> page.toString().endsWith(".md")).sorted().forEach(pages::add);
    }
    List<Example> examples = new ArrayList<>();
    for (Path page : pages) {
      String text = Files.readString(page);
      for (Matcher block = BLOCK.matcher(text); block.find(); ) {
        if (!block.group(1).startsWith("import ")) {
          long line = text.substring(0, block.start(1)).lines().count() + 1;
          examples.add(new Example(page, line, block.group(1)));
        }
      }
    }
    return examples;
  }

  String className() {
    return "Example_" + toString().replaceAll("\\W", "_");
  }

  /**
   * Returns a subclass of {@link Given} with the code twice: as it is printed, for the compiler,
   * and shortened, to run in a second on the built-in data.
   */
  String source() {
    String shortened =
        code.replace("Tasksets.omniglot(dataDir)", "Tasksets.glyphs()")
            .replaceAll("iteration < \\d+", "iteration < 1")
            .replaceAll(
                "Config\\.(defaults|preset)\\([^)]*\\)(\\s*\\.with\\([^)]*\\))*", "tiny($0)");
    return """
    %s
    public class %s extends org.maml4j.examples.Given {
      void printed() throws Exception {
    %s
      }

      protected void run() throws Exception {
    %s
      }
    }
    """
        .formatted(IMPORTS, className(), code, shortened);
  }

  @Override
  public String toString() {
    return page.getFileName() + ":" + line;
  }
}
