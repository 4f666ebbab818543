package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.experiments.internal.store.StoredEncoding;
import org.maml4j.tasksets.internal.rows.InputEncodings;
import org.maml4j.tasksets.internal.sampling.DataSet;

/** Reads files of rows as a run's training data was read. */
interface RowFormat {
  /** Returns the format of the data that some weights were trained on. */
  static RowFormat of(Saved run) {
    StoredEncoding stored = run.checkpoint().origin().encoding();
    return stored.exists()
        ? new EncodedFormat(InputEncodings.fromJson(stored.json()))
        : new ArrayFormat(run);
  }

  /** Returns what the network's real outputs stand for. */
  DataSet.Units units();

  /** Reads a file, which as a support set must have its labels or targets too. */
  RowFile read(Path file, boolean withAnswers, Consumer<String> warn);
}
