package org.maml4j.experiments.internal.analysis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.internal.Printable;

/** Writes a table of results as Markdown, LaTeX or CSV. In each, a user's text stays text. */
public final class TableFormats {
  /** The formats' names. */
  public static final Kind<String> NAMES = Kind.oneOf(List.of("markdown", "latex", "csv"));

  private static final Pattern MARKDOWN =
      Pattern.compile("[\\\\`*_\\[\\]<>|!~&$@:#]|(?i)(?<=www)\\.");

  /** With the signs that TeX would join to their neighbours, or take for an argument. */
  private static final Pattern LATEX =
      Pattern.compile("[\\\\{}$&#%_^~<>|\\[\\]*`\"]|([-',])(?=\\1)");

  private static final Map<String, String> LATEX_WORDS =
      Map.of(
          "\\", "textbackslash",
          "^", "textasciicircum",
          "~", "textasciitilde",
          "<", "textless",
          ">", "textgreater",
          "|", "textbar",
          "`", "textasciigrave");

  /** How a format spells a cell's parts. */
  private record Spelled(String plusMinus, String oneSeed, String bold, String none) {}

  private final ResultTable table;
  private final List<ResultTable.Row> rows;

  private TableFormats(ResultTable table) {
    this.table = table;
    this.rows = Stream.concat(table.methods().stream(), table.baselines().stream()).toList();
  }

  /** Returns the table's lines in a format, and its JSON. */
  public static Summary of(ResultTable table, String format) {
    TableFormats formats = new TableFormats(table);
    List<String> lines =
        switch (NAMES.parse("format", format)) {
          case "latex" -> formats.latex();
          case "csv" -> formats.csv();
          default -> formats.markdown();
        };
    return new Summary(lines, formats.json());
  }

  private List<String> markdown() {
    List<String> lines = new ArrayList<>();
    lines.add("| Method | " + join(" | ", column -> markdown(title(column))) + " |");
    lines.add("| --- | " + join(" | ", column -> "---:") + " |");
    Spelled form = new Spelled(" ± ", " †", "**%s**", "-");
    for (ResultTable.Row row : rows) {
      lines.add(
          "| %s | %s |".formatted(markdown(row.label()), join(" | ", c -> cell(row, c, form))));
    }
    lines.add("");
    lines.add(caption("†", TableFormats::markdown));
    return lines;
  }

  private static String markdown(String text) {
    return MARKDOWN.matcher(Printable.name(text)).replaceAll("\\\\$0");
  }

  private List<String> latex() {
    List<String> lines = new ArrayList<>();
    lines.addAll(List.of("% Needs \\usepackage{booktabs}.", "\\begin{table}", "\\centering"));
    lines.add("\\caption{" + caption("$^\\dagger$", TableFormats::latex) + "}");
    lines.add("\\begin{tabular}{l" + "r".repeat(table.columns().size()) + "}");
    lines.add("\\toprule");
    Map<String, Long> spans =
        table.columns().stream()
            .collect(
                Collectors.groupingBy(
                    ResultTable.Heading::setting, LinkedHashMap::new, Collectors.counting()));
    StringBuilder settings = new StringBuilder();
    StringBuilder rules = new StringBuilder();
    long last = 1;
    for (Map.Entry<String, Long> span : spans.entrySet()) {
      settings.append(
          " & \\multicolumn{%s}{c}{%s}".formatted(span.getValue(), latex(span.getKey())));
      rules.append("\\cmidrule(lr){%s-%s}".formatted(last + 1, last + span.getValue()));
      last += span.getValue();
    }
    lines.addAll(List.of(settings + " \\\\", rules.toString()));
    lines.add("Method & " + join(" & ", ResultTable.Heading::kind) + " \\\\");
    Spelled form = new Spelled("\\,$\\pm$\\,", "$^\\dagger$", "\\textbf{%s}", "--");
    for (int i = 0; i < rows.size(); i++) {
      if (i == 0 || i == table.methods().size()) {
        lines.add("\\midrule");
      }
      ResultTable.Row row = rows.get(i);
      lines.add("%s & %s \\\\".formatted(latex(row.label()), join(" & ", c -> cell(row, c, form))));
    }
    lines.addAll(List.of("\\bottomrule", "\\end{tabular}", "\\end{table}"));
    return lines;
  }

  private static String latex(String text) {
    return LATEX
        .matcher(Printable.name(text))
        .replaceAll(
            found -> {
              String sign = found.group();
              String spelled =
                  LATEX_WORDS.containsKey(sign)
                      ? "\\" + LATEX_WORDS.get(sign) + "{}"
                      : "{}$&#%_".contains(sign)
                          ? "\\" + sign
                          : sign.equals("\"") ? "\\texttt{\\char34}" : "{" + sign + "}{}";
              return Matcher.quoteReplacement(spelled);
            });
  }

  private List<String> csv() {
    List<@Nullable Object> header = new ArrayList<>(List.of("method"));
    for (ResultTable.Heading column : table.columns()) {
      Stream.of(column.metric().key(), "ci95", "seeds", "best")
          .forEach(part -> header.add(title(column) + ": " + part));
    }
    List<List<@Nullable Object>> all = new ArrayList<>();
    all.add(header);
    for (ResultTable.Row row : rows) {
      List<@Nullable Object> cells = new ArrayList<>(List.of(row.label()));
      for (ResultTable.Heading column : table.columns()) {
        ResultTable.Cell cell = row.cells().get(column);
        cells.addAll(cell == null ? Collections.nCopies(4, "") : json(cell).values());
      }
      all.add(cells);
    }
    try {
      return Csv.text(all).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String title(ResultTable.Heading column) {
    return column.setting() + (column.metric() == Criterion.RETURN ? "" : ", " + column.kind());
  }

  private String join(String separator, Function<ResultTable.Heading, String> part) {
    return table.columns().stream().map(part).collect(Collectors.joining(separator));
  }

  private static String cell(ResultTable.Row row, ResultTable.Heading column, Spelled form) {
    ResultTable.Cell cell = row.cells().get(column);
    if (cell == null || !cell.figure().exists()) {
      return cell == null ? form.none() : "diverged";
    }
    String digits = column.metric().digits(cell.figure(), "").replace(" +- ", form.plusMinus());
    return (cell.bold() ? form.bold().formatted(digits) : digits)
        + (cell.seeds() == 1 ? form.oneSeed() : "");
  }

  private String caption(String mark, UnaryOperator<String> escape) {
    List<Integer> seeds =
        rows.stream()
            .flatMap(row -> row.cells().values().stream())
            .map(ResultTable.Cell::seeds)
            .distinct()
            .sorted()
            .toList();
    String over =
        seeds.stream().filter(n -> n > 1).map(String::valueOf).collect(Collectors.joining(" or "));
    String figures =
        table.columns().stream()
            .map(
                column ->
                    switch (column.metric()) {
                      case ACCURACY -> "accuracy (%)";
                      case LOSS -> "mean squared error";
                      case RETURN -> "return";
                    })
            .distinct()
            .collect(Collectors.joining(" or "));
    String intervals =
        over.isEmpty() ? "." : ", as means with 95 %% intervals over %s seeds.".formatted(over);
    return escape.apply("Test " + figures + " of the last weights" + intervals)
        + (seeds.contains(1)
            ? " " + mark + escape.apply(" One seed, with a 95 % interval over tasks.")
            : "")
        + escape
            .apply(
                " Bold is a column's best, and what is not told apart from it. "
                    + String.join(" ", table.notes()))
            .stripTrailing();
  }

  private static Map<String, @Nullable Object> json(ResultTable.Cell cell) {
    Map<String, @Nullable Object> json = cell.figure().toMap();
    json.put("seeds", cell.seeds());
    json.put("best", cell.bold());
    return json;
  }

  private Map<String, @Nullable Object> json() {
    List<Object> columns = new ArrayList<>();
    for (ResultTable.Heading column : table.columns()) {
      columns.add(
          new TreeMap<>(
              Map.of(
                  "setting",
                  column.setting(),
                  Means.TRANSDUCTIVE,
                  column.transductive(),
                  "metric",
                  column.metric().key())));
    }
    List<Object> all = new ArrayList<>();
    for (ResultTable.Row row : rows) {
      List<@Nullable Object> cells = new ArrayList<>();
      for (ResultTable.Heading column : table.columns()) {
        ResultTable.Cell cell = row.cells().get(column);
        cells.add(cell == null ? null : json(cell));
      }
      all.add(new TreeMap<>(Map.of("method", row.label(), "cells", cells)));
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("columns", columns);
    json.put("rows", all);
    json.put("notes", table.notes());
    return json;
  }
}
