package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.tasksets.internal.splits.SplitFile;

class CsvQuotingTest {
  @Property(tries = 40, seed = "5")
  void quotedLabelsComeBackWhole(
      @ForAll @Size(min = 1, max = 4)
          List<@Chars({'a', 'é', ',', ';', '"', '|', ' '}) @StringLength(max = 5) String> middles,
      @ForAll @IntRange(max = 2) int kind)
      throws IOException {
    char separator = ",;\t".charAt(kind);
    List<String> labels = middles.stream().map(middle -> "<" + middle + ">").toList();
    String rows =
        labels.stream()
            .map(label -> "1.png" + separator + '"' + label.replace("\"", "\"\"") + '"')
            .collect(Collectors.joining("\r\n"));
    Album album = new Album().text("train.csv", "filename" + separator + "label\r\n" + rows);
    Path zip = album.zipIn(Path.of(System.getProperty("java.io.tmpdir")));
    try (FileTree tree = FileTree.open(zip, name -> true)) {
      assertThat(SplitFile.read(tree, "train.csv").lines())
          .extracting(SplitFile.Line::label)
          .isEqualTo(labels);
    } finally {
      Files.delete(zip);
    }
  }
}
