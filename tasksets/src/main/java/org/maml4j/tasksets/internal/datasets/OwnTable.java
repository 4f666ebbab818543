package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.TableColumns;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.rows.GroupedRows;
import org.maml4j.tasksets.internal.rows.LabelledRows;
import org.maml4j.tasksets.internal.rows.RowGroups;
import org.maml4j.tasksets.internal.rows.RowSplits;
import org.maml4j.tasksets.internal.rows.TableFolder;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassNames;
import org.maml4j.tasksets.internal.tables.RowEncoding;
import org.maml4j.tasksets.internal.tables.RowInputs;
import org.maml4j.tasksets.internal.tables.Table;
import org.maml4j.tasksets.internal.tables.TableOptions;

/** A user's own CSV, TSV or JSON Lines file, or a folder with one for each split. */
public record OwnTable(Path place, TableOptions options) implements DataSet.Opener {
  public static final DataSpec SPEC = spec();

  /** Takes the columns as the library's users name them. */
  public OwnTable(Path place, TableColumns columns) {
    this(place, new TableOptions(columns.values()));
  }

  private static DataSpec spec() {
    DataSpec spec =
        DataSpec.of(
                "table",
                run ->
                    new Tasksets.Builder(
                        new OwnTable(
                            run.dataDir().orElseThrow(OwnTable::unnamed), new TableOptions(run))))
            .with(Trait.SEEDED_SPLITS, Trait.ANY_FOLDER);
    for (Hyperparameter<?> option : TableOptions.ALL) {
      spec = spec.option(option);
    }
    return spec.refinedBy(OwnTable::refined);
  }

  private static DataSpec refined(DataSpec spec, Hyperparameter.Values values) {
    TableOptions options = new TableOptions(values);
    if (options.has(TableOptions.TARGET)) {
      return RowDefaults.ofTargets(spec);
    }
    DataSpec classes = spec.with(Trait.CLASSES);
    return options.has(TableOptions.TEXT)
        ? RowDefaults.ofText(classes)
        : RowDefaults.ofColumns(classes);
  }

  private static InputException unnamed() {
    return new InputException(
        "--dataset table needs --data-dir. Give the CSV, TSV or JSON Lines file, or a folder with"
            + " one for each split.");
  }

  /** Checks what any data of rows needs, and returns the stored encoding, if one is to hold. */
  static Optional<String> begin(Path place, Loading loading) {
    if (!Files.exists(place)) {
      throw new DataNotFoundException(
          place.toAbsolutePath()
              + " does not exist. Give --data-dir the file, or a folder with one for each split.");
    }
    if (loading.imageSize() != null
        || loading.channels() != null
        || !loading.treatment().augment().isEmpty()
        || !loading.treatment().mean().isEmpty()) {
      loading.progress().warn(place + " has no images, so the settings for images do nothing.");
    }
    return Optional.ofNullable(loading.only())
        .map(OneSplit::encoding)
        .filter(json -> !json.isEmpty());
  }

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    options.check();
    boolean classes = options.has(TableOptions.LABEL);
    if (classes) {
      sampling.requireClassification();
    } else {
      sampling.requireEven();
    }
    RowEncoding trained = begin(place, loading).map(RowEncoding::fromJson).orElse(null);
    if (trained != null && trained.hasClasses() != classes) {
      throw new InputException(
          "The weights were trained with %s. Give that here too."
              .formatted(classes ? "--target" : "--label"));
    }
    Consumer<String> warn = loading.progress()::warn;
    TableFolder folder =
        TableFolder.of(place, options.values().get(TableOptions.CLASS_LISTS), warn);
    Table table = Table.read(folder.files(), options, trained, warn);
    RowGroups groups = folder.split(new RowSplits(table, loading, sampling.splitSeed()), trained);
    RowEncoding encoding =
        trained != null
            ? trained
            : RowEncoding.fit(table, groups.training(), groups.fingerprint(), warn);
    RowInputs inputs = encoding.inputs(table, warn);
    if (!classes) {
      ClassNames.twins(groups.names())
          .ifPresent(twins -> warn.accept(twins.replace("two classes", "two groups")));
    }
    return classes
        ? LabelledRows.checked(SPEC.name(), groups, encoding, inputs, sampling, loading)
        : new GroupedRows(SPEC.name(), groups, encoding, inputs, table::target, sampling)
            .checked(loading::needs);
  }
}
