package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.maml4j.tasksets.Split;

/** The forms of mini-ImageNet that pack each split's pixels into one file. */
public enum PackedForm {
  LEARN2LEARN("learn2learn", "mini-imagenet-cache-", "train", ".pkl"),
  META_OPT_NET("MetaOptNet", "miniImageNet_category_split_", "train_phase_train", ".pickle"),
  TORCHMETA("Torchmeta", "", "train", "_data.hdf5");

  private final String project;
  private final String prefix;
  private final String training;
  private final String suffix;

  PackedForm(String project, String prefix, String training, String suffix) {
    this.project = project;
    this.prefix = prefix;
    this.training = training;
    this.suffix = suffix;
  }

  /** Returns the names that a split's file goes by. */
  public List<String> names(Split split) {
    List<String> words =
        switch (split) {
          case TRAIN -> List.of(training);
          case VALIDATION -> this == LEARN2LEARN ? List.of("validation", "val") : List.of("val");
          case TEST -> List.of("test");
        };
    return words.stream().map(word -> prefix + word + suffix).toList();
  }

  /** Returns the files' names and the project that publishes them, for messages. */
  public String summary() {
    return prefix + "{" + training + ",val,test}" + suffix + " (" + project + ")";
  }

  /** Returns those of this form's files that a folder has. */
  public Map<Split, Path> filesIn(Path folder) {
    Map<Split, Path> files = new EnumMap<>(Split.class);
    for (Split split : Split.values()) {
      names(split).stream()
          .map(folder::resolve)
          .filter(Files::isRegularFile)
          .findFirst()
          .ifPresent(file -> files.put(split, file));
    }
    return files;
  }

  PackedSplit open(Path file, Split split) throws IOException {
    return this == TORCHMETA ? Hdf5Split.open(file) : PickledSplit.open(file, split);
  }
}
