package org.maml4j.tasksets.internal.rows;

import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowEncoding;
import org.maml4j.tasksets.internal.vectors.VectorEncoding;

/** Reads the encoding of any data set of rows. */
public final class InputEncodings {
  private InputEncodings() {}

  /** Returns that of a table or of embeddings, whichever the JSON is. */
  public static InputEncoding fromJson(String json) {
    return Json.parseOrMissing(json).has("mean")
        ? VectorEncoding.fromJson(json)
        : RowEncoding.fromJson(json);
  }
}
