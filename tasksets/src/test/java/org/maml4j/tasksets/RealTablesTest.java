package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.maml4j.tasksets.internal.images.Inventory;

class RealTablesTest {
  private static Path data(String name) {
    String folder = System.getenv("MAML_DATA_DIR");
    assumeTrue(
        folder != null && Files.exists(Path.of(folder, name)), "MAML_DATA_DIR lacks " + name);
    return Path.of(folder, name);
  }

  @Test
  void letterHasSixteenFeaturesAndNoHeader() {
    Inventory letters =
        Tasksets.table(data("letter"), TableColumns.label("1")).unsampled().inventory();
    assertThat(letters.inputShape().size()).isEqualTo(16);
    // As letter-recognition.names counts them.
    assertThat(letters.classes())
        .hasSize(26)
        .map(Inventory.Entry::images)
        .startsWith(789, 766, 736)
        .contains(796);
  }

  @Test
  void banking77IsPooledAndSplitByItsPublishedLists() {
    TableColumns columns =
        TableColumns.label("category").text("text").classLists(data("intents/splits/banking77/01"));
    Inventory intents = Tasksets.table(data("intents/banking77"), columns).unsampled().inventory();
    assertThat(Stream.of(Split.values()).map(split -> intents.classes(split).size()))
        .containsExactly(25, 25, 27);
    assertThat(intents.classes().stream().mapToInt(Inventory.Entry::images).sum())
        .isEqualTo(13_083);
  }
}
