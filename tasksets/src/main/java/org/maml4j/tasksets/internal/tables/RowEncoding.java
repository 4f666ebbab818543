package org.maml4j.tasksets.internal.tables;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.internal.splits.ClassNames;
import org.maml4j.tasksets.internal.tables.ColumnValues.Names;
import org.maml4j.tasksets.internal.tables.ColumnValues.Reals;
import org.maml4j.tasksets.internal.tables.ColumnValues.Texts;
import org.maml4j.tasksets.internal.text.TfIdf;

/**
 * How a table's rows become inputs, as fitted on its training split. Checkpoints hold it as JSON.
 *
 * @param fits for each of the schema's inputs
 * @param units of the target
 */
public record RowEncoding(Schema schema, List<Fit> fits, Scale units, String madeFor)
    implements InputEncoding {
  /** A column with more categories than this, most of them in one row only, is not categories. */
  private static final int FEW_CATEGORIES = 20;

  /** A standardised value t stands for {@code offset + scale × t}. */
  public record Scale(double offset, double scale) {
    /** Changes nothing. */
    public static final Scale PLAIN = new Scale(0, 1);

    /** Returns the t of a value. */
    public float standardised(double value) {
      return (float) ((value - offset) / scale);
    }
  }

  /** What was fitted for one column. The parts that its kind does not need are plain or empty. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Fit(Scale scale, List<String> categories, byte[] idf) {}

  /**
   * A file's examples.
   *
   * @param inputs float32 {@code [row, feature]}
   * @param lines each row's number in the file
   * @param labels empty without answers, and in a regression
   * @param targets in their own units; empty without answers, and for classes
   * @param groups empty unless the file has the column of {@code --task-by}
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Rows(
      PlainArray inputs,
      List<Integer> lines,
      List<String> labels,
      double[] targets,
      List<String> groups) {}

  /** Reads what {@link #toJson} wrote. */
  public static RowEncoding fromJson(String json) {
    return InputEncoding.parse(json, RowEncoding.class);
  }

  /** Fits it on some rows of a table. */
  public static RowEncoding fit(
      Table table, int[] training, String madeFor, Consumer<String> warn) {
    Schema schema = table.schema();
    List<Fit> fits = new ArrayList<>();
    for (int i = 0; i < table.inputs.size(); i++) {
      ColumnValues values = table.inputs.get(i);
      Schema.Input input = schema.inputs().get(i);
      if (values instanceof Reals reals) {
        fits.add(new Fit(scale(reals, training), List.of(), new byte[0]));
      } else if (values instanceof Texts texts) {
        List<int[]> counts = Arrays.stream(training).mapToObj(texts::counts).toList();
        fits.add(new Fit(Scale.PLAIN, List.of(), TfIdf.fit(counts, input.buckets()).idf()));
      } else if (values instanceof Names names) {
        int all = names.names().size();
        if (input.holds() == Schema.Holds.WORDS && all > FEW_CATEGORIES && 2 * all > table.size()) {
          throw Table.notCategories(table.file(0), input.column(), "another value in most rows");
        }
        ClassNames.twins(names.names())
            .ifPresent(
                twins ->
                    warn.accept(
                        "In "
                            + input.column()
                            + ", "
                            + twins.replace("two classes", "two categories")));
        fits.add(
            new Fit(
                Scale.PLAIN,
                Arrays.stream(training).mapToObj(names::cell).distinct().sorted().toList(),
                new byte[0]));
      }
    }
    return new RowEncoding(
        schema,
        fits,
        schema.target().exists() ? scale(table.targets, training) : Scale.PLAIN,
        madeFor);
  }

  /** Returns the mean and the standard deviation. A value that never changes is only shifted. */
  private static Scale scale(Reals values, int[] rows) {
    double first = values.get(rows[0]);
    double sum = 0;
    for (int row : rows) {
      sum += values.get(row) - first;
    }
    double mean = first + sum / rows.length;
    double squares = 0;
    for (int row : rows) {
      double off = values.get(row) - mean;
      squares += off * off;
    }
    double deviation = Math.sqrt(squares / rows.length);
    return new Scale(mean, deviation > 0 ? deviation : 1);
  }

  /** Returns the inputs of a table with these columns, and warns of categories that are new. */
  public RowInputs inputs(Table table, Consumer<String> warn) {
    RowInputs.Filler[] fillers = new RowInputs.Filler[fits.size()];
    int[] starts = new int[fits.size() + 1];
    for (int i = 0; i < fillers.length; i++) {
      fillers[i] = filler(table, i, warn);
      starts[i + 1] = starts[i] + width(i);
    }
    return new RowInputs(
        starts[fillers.length],
        (row, out, from) -> {
          for (int i = 0; i < fillers.length; i++) {
            fillers[i].write(row, out, from + starts[i]);
          }
        });
  }

  private RowInputs.Filler filler(Table table, int input, Consumer<String> warn) {
    Fit fit = fits.get(input);
    ColumnValues values = table.inputs.get(input);
    if (values instanceof Reals reals) {
      return (row, out, from) -> out.put(from, fit.scale().standardised(reals.get(row)));
    } else if (values instanceof Texts texts) {
      TfIdf weights = new TfIdf(fit.idf());
      return (row, out, from) -> weights.write(texts.counts(row), out, from);
    }
    Names names = (Names) values;
    int[] places = names.names().stream().mapToInt(fit.categories()::indexOf).toArray();
    int[] unseen =
        IntStream.range(0, table.size()).filter(row -> places[names.code(row)] < 0).toArray();
    if (unseen.length > 0) {
      warn.accept(
          "Categories that the training split lacks count as none of its own, with 0 for each. Rows with one in %s: %s, such as row %s of %s, with %s."
              .formatted(
                  table.schema().inputs().get(input).column(),
                  unseen.length,
                  table.number(unseen[0]),
                  table.file(unseen[0]),
                  Cells.quoted(names.cell(unseen[0]))));
    }
    return (row, out, from) -> {
      int place = places[names.code(row)];
      if (place >= 0) {
        out.put(from + place, 1);
      }
    };
  }

  private int width(int input) {
    return switch (schema.inputs().get(input).holds()) {
      case NUMBERS -> 1;
      case WORDS, CATEGORIES -> fits.get(input).categories().size();
      case TEXT -> fits.get(input).idf().length;
    };
  }

  @Override
  public Rows read(Path file, boolean withAnswers, Consumer<String> warn) {
    TableFile opened = TableFile.open(file, schema.search());
    Schema found = schema.forLater(opened).in(opened, withAnswers, false);
    Table table = new Table(found);
    table.add(opened, found, warn);
    int[] all = IntStream.range(0, table.size()).toArray();
    return new Rows(
        inputs(table, warn).of(all),
        Arrays.stream(all).mapToObj(table::number).toList(),
        found.label().exists()
            ? Arrays.stream(all).mapToObj(table.labels::cell).toList()
            : List.of(),
        found.target().exists()
            ? Arrays.stream(all).mapToDouble(table::target).toArray()
            : new double[0],
        found.group().exists()
            ? Arrays.stream(all).mapToObj(table.groups::cell).toList()
            : List.of());
  }

  @Override
  public Shape shape() {
    return new Shape(IntStream.range(0, fits.size()).map(this::width).sum());
  }

  @Override
  public boolean hasClasses() {
    return schema.label().exists();
  }

  @Override
  public String toJson() {
    return Json.line(this);
  }
}
