package org.maml4j.tasksets.internal.splits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Clutter;
import org.maml4j.tasksets.Split;

/** Tells by a file's name which split it is of: {@code train.csv}, {@code labels.valid.txt}. */
public final class SplitNames {
  private static final Pattern WORDS = Pattern.compile("\\p{L}+");

  private SplitNames() {}

  /** Returns the split that a file's name has as one of its words, if it has just one. */
  public static Optional<Split> of(Path file) {
    List<Split> splits =
        WORDS
            .matcher(String.valueOf(file.getFileName()))
            .results()
            .map(word -> word.group().equalsIgnoreCase("dev") ? "val" : word.group())
            .flatMap(word -> ClassSplit.named(word).stream())
            .distinct()
            .toList();
    return splits.size() == 1 ? Optional.of(splits.get(0)) : Optional.empty();
  }

  /** Lists a folder's own files whose extension matches a pattern, by name. */
  public static List<Path> files(Path folder, String extensions) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(Files::isRegularFile)
          .filter(
              file -> {
                String name = String.valueOf(file.getFileName());
                return !Clutter.includes(name)
                    && !name.startsWith("~$")
                    && name.matches("(?is).*\\.(" + extensions + ")");
              })
          .sorted(Comparator.comparing(Path::toString))
          .toList();
    } catch (IOException e) {
      throw new InputException(
          "%s cannot be read: %s. Name another folder.".formatted(folder, Causes.of(e)), e);
    }
  }
}
