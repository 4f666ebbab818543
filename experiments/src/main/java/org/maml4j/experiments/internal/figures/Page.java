package org.maml4j.experiments.internal.figures;

import static j2html.TagCreator.body;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;

import j2html.TagCreator;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.analysis.Columns;
import org.maml4j.experiments.internal.analysis.Criterion;
import org.maml4j.experiments.internal.analysis.StoredRun;
import org.maml4j.tasksets.Split;

/** Lays out a report. All text goes through j2html, which escapes it; figures are SVG already. */
final class Page {
  /** The browser itself refuses scripts and the network. */
  private static final String POLICY =
      "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

  /**
   * One run on the page.
   *
   * @param sample SVG of a task, if one could be drawn
   * @param notes what is missing, and why
   */
  record Entry(
      StoredRun run, String label, String colour, @Nullable String sample, List<String> notes) {}

  private final List<Entry> entries;
  private final List<StoredRun> runs;
  private final Curves curves;

  private final List<Labelled> groups;
  private final List<String> mistakes;
  private int figures;

  Page(List<Entry> entries, List<Labelled> groups, Curves curves, List<String> mistakes) {
    this.groups = groups;
    this.mistakes = mistakes;
    this.entries = entries;
    this.runs = entries.stream().map(Entry::run).toList();
    this.curves = curves;
  }

  String toHtml() {
    String heading = runs.size() == 1 ? "Run " + runs.get(0).name() : runs.size() + " runs";
    DomContent content =
        main(
            h1(heading),
            p(sharedFacts()).withClass("lead"),
            results(),
            charts(
                "Learning curves",
                "Solid lines are validation, and dashed lines training. " + bands(),
                curves.byIteration()),
            charts(
                "Adaptation", "The last weights on validation tasks. " + bands(), curves.byStep()),
            mistakes(),
            samples(),
            config());
    return "<!DOCTYPE html>\n"
        + html(
                head(
                    meta().withCharset("utf-8"),
                    meta().attr("http-equiv", "Content-Security-Policy").withContent(POLICY),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    title(heading + " · maml4j"),
                    style(rawHtml(css()))),
                body(content))
            .withLang("en")
            .render()
        + "\n";
  }

  private String bands() {
    return groups.size() == runs.size()
        ? "Bands are 95 % intervals over tasks."
        : "Runs that differ only in the seed are one line, with a 95 % band over seeds. A single"
            + " run's band is over tasks.";
  }

  private DomContent mistakes() {
    return mistakes.isEmpty()
        ? each()
        : section(
            h2("Mistakes"),
            p("The last weights on validation tasks. The error of calibration is the mean gap"
                    + " between probability and accuracy, over ten bins. Confusions are counted"
                    + " among a class's queries, for the seed that validated best.")
                .withClass("hint"),
            div(each(mistakes, svg -> div(rawHtml(svg), saveLink(svg)).withClass("card")))
                .withClass("charts"));
  }

  /** The picture is in the link itself, so saving it needs no script. */
  private DomContent saveLink(String svg) {
    String content = Base64.getEncoder().encodeToString(svg.getBytes(StandardCharsets.UTF_8));
    return TagCreator.a("Save as SVG")
        .withHref("data:image/svg+xml;base64," + content)
        .attr("download", "figure-" + ++figures + ".svg")
        .withClass("save");
  }

  private DomContent card(Chart chart) {
    DomContent link = saveLink(chart.toSvg());
    return div(rawHtml(chart.withoutLegend().toSvg()), link).withClass("card");
  }

  private String sharedFacts() {
    Map<String, Object> shared = runs.get(0).setting();
    Columns.differing(runs.stream().map(StoredRun::setting).toList()).forEach(shared::remove);
    return Stream.of(
            "dataset %s", "ways %s-way", "shots %s-shot", "algorithm %s", "model %s", "tag tag %s")
        .map(fact -> fact.split(" ", 2))
        .filter(fact -> shared.containsKey(fact[0]))
        .map(fact -> fact[1].replace("%s", Columns.text(shared.get(fact[0]))))
        .collect(Collectors.joining(" · "));
  }

  private DomContent results() {
    List<String> columns = Columns.of(runs);
    List<String> header = new ArrayList<>(List.of("run"));
    header.addAll(columns);
    header.addAll(List.of("state", "iteration", "validation", "test"));
    if (runs.stream().anyMatch(StoredRun::isTransductive)) {
      header.add("inductive test");
    }
    return section(
        div(table(
                thead(tr(each(header, name -> th(name)))),
                tbody(each(entries, entry -> result(entry, columns)))))
            .withClass("scroll"),
        p("Last weights, ranked by validation, with 95 % intervals over tasks. "
                + String.join(" ", Columns.warnings(runs)))
            .withClass("hint"),
        each(
            entries,
            entry -> each(entry.notes(), note -> p(name(entry), span(note)).withClass("note"))));
  }

  private DomContent result(Entry entry, List<String> columns) {
    StoredRun run = entry.run();
    return tr(
        td(name(entry)),
        each(Columns.cells(run.setting(), columns), cell -> td(cell)),
        td(span(run.state()).withClasses("state", run.state())),
        td(String.valueOf(run.iteration())),
        each(
            List.of(Split.VALIDATION, Split.TEST),
            split -> td(Columns.figure(run.score(split), run, runs).replace("+-", "±"))),
        runs.stream().anyMatch(StoredRun::isTransductive)
            ? td(run.metric().format(run.inductiveTest()).replace("+-", "±"))
            : each());
  }

  private static DomContent name(Entry entry) {
    return key(entry.colour(), entry.run().name());
  }

  private static DomContent key(String colour, String text) {
    return span(span().withClass("swatch").withStyle("background:" + colour), span(text))
        .withClass("run");
  }

  private DomContent charts(String heading, String hint, List<Chart> charts) {
    if (charts.isEmpty()) {
      return section(h2(heading), p("There is nothing to draw.").withClass("hint"));
    }
    return section(
        h2(heading),
        p(hint).withClass("hint"),
        entries.size() > 1
            ? p(each(groups, group -> key(group.colour(), group.label()))).withClass("legend")
            : each(),
        div(each(charts, this::card)).withClass("charts"));
  }

  private DomContent samples() {
    List<DomContent> cards = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.sample() != null) {
        cards.add(
            details(
                    summary(key(entry.colour(), entry.label())),
                    rawHtml(entry.sample()),
                    saveLink(entry.sample()))
                .withCondOpen(cards.size() < 2)
                .withClass("card"));
      }
    }
    String hint =
        cards.isEmpty()
            ? "There is nothing to draw."
            : "The last weights on the first validation task.";
    if (entries.stream()
        .anyMatch(e -> e.sample() != null && e.run().metric() == Criterion.ACCURACY)) {
      hint +=
          " With a query is the probability of its prediction; a wrong one also shows the class it"
              + " was taken for.";
    }
    return section(
        h2("A sample task"), p(hint).withClass("hint"), div().with(cards).withClass("samples"));
  }

  private DomContent config() {
    List<Map<String, Object>> configs = new ArrayList<>();
    for (StoredRun run : runs) {
      Map<String, Object> config = new LinkedHashMap<>(run.options());
      config.putAll(run.setting());
      configs.add(config);
    }
    List<String> differing = Columns.differing(configs);
    List<String> shared =
        configs.get(0).keySet().stream().filter(name -> !differing.contains(name)).toList();
    DomContent table =
        table(
            thead(tr(th("differs"), each(entries, entry -> th(name(entry))))),
            tbody(
                each(
                    differing,
                    name ->
                        tr(
                            th(name),
                            each(configs, config -> td(Columns.text(config.get(name))))))));
    return section(
        h2("Config"),
        differing.isEmpty()
            ? each()
            : each(div(table).withClass("scroll"), h3("The same in all runs")),
        dl(each(shared, name -> div(dt(name), dd(Columns.text(configs.get(0).get(name)))))));
  }

  private static String css() {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream("report.css"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
