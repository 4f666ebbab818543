package org.maml4j.tasksets.internal.tables;

import ai.djl.ndarray.types.Shape;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Json;

/** All that was fitted on a training split to turn a user's rows into a network's inputs. */
public interface InputEncoding {
  /**
   * Reads one file of examples.
   *
   * @param withAnswers whether it must have labels or targets; if not, any that it has are not read
   */
  RowEncoding.Rows read(Path file, boolean withAnswers, Consumer<String> warn);

  /** Returns what a network's outputs stand for in a regression. */
  RowEncoding.Scale units();

  /** Returns the shape of one example: {@code [feature]}. */
  Shape shape();

  /** Tells whether rows have labels, and not targets. */
  boolean hasClasses();

  /** Returns a hash of the rows that it was made for. */
  String madeFor();

  /** Returns it as it is stored. */
  String toJson();

  /** Reads a record that {@link #toJson} wrote. */
  static <T> T parse(String json, Class<T> type) {
    try {
      return Json.read(json, type);
    } catch (JsonProcessingException e) {
      throw new InputException(
          "The weights were not trained on this kind of data, or their record of its columns is"
              + " damaged. Give data of the kind that they were trained on.",
          e);
    }
  }
}
