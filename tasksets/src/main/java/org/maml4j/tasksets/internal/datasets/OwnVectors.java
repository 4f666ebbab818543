package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.rows.LabelledRows;
import org.maml4j.tasksets.internal.rows.RowGroups;
import org.maml4j.tasksets.internal.rows.RowSplits;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.NameLists;
import org.maml4j.tasksets.internal.tables.TableOptions;
import org.maml4j.tasksets.internal.vectors.Embeddings;
import org.maml4j.tasksets.internal.vectors.VectorEncoding;

/**
 * A user's own embeddings and labels, in {@code .npy}, {@code .npz} or safetensors files.
 *
 * @param classLists as {@code --class-lists} says
 */
public record OwnVectors(Path place, String classLists) implements DataSet.Opener {
  public static final DataSpec SPEC =
      RowDefaults.ofVectors(
          DataSpec.of(
                  "vectors",
                  run ->
                      new Tasksets.Builder(
                          new OwnVectors(
                              run.dataDir().orElseThrow(OwnVectors::unnamed),
                              run.get(TableOptions.CLASS_LISTS))))
              .with(Trait.CLASSES, Trait.SEEDED_SPLITS, Trait.ANY_FOLDER)
              .option(TableOptions.CLASS_LISTS));

  /** Takes no class lists but those in the folder itself. */
  public OwnVectors(Path place) {
    this(place, "");
  }

  private static InputException unnamed() {
    return new InputException(
        "--dataset vectors needs --data-dir. Give the .npz or safetensors file, or the folder of"
            + " .npy files.");
  }

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    VectorEncoding trained =
        OwnTable.begin(place, loading).map(VectorEncoding::fromJson).orElse(null);
    Optional<NameLists> lists = RowSplits.lists(place, classLists);
    Embeddings rows = Embeddings.read(place, true, loading.progress()::warn);
    RowSplits splits = new RowSplits(rows, loading, sampling.splitSeed());
    RowGroups groups =
        lists.isPresent() ? splits.listed(lists.get()) : split(rows, splits, trained);
    VectorEncoding encoding =
        trained != null
            ? trained
            : VectorEncoding.fit(rows, groups.training(), groups.fingerprint());
    return LabelledRows.checked(
        SPEC.name(), groups, encoding, encoding.inputs(rows), sampling, loading);
  }

  private static RowGroups split(
      Embeddings rows, RowSplits splits, @Nullable VectorEncoding trained) {
    List<Split> named = rows.splits();
    if (named.size() < 2) {
      return splits.dealt(named.isEmpty() ? null : named.get(0), trained);
    }
    // Only extract's word shows that a label means the same in each split: others may count from 0
    // in each.
    return rows.isExtracted() ? splits.dealt(null, trained) : splits.byRow(rows::split);
  }
}
