package org.maml4j.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.analysis.Show;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.MethodSpec;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final String ROOT = "org.maml4j.";

  /** An internal package may use only those before it. */
  private static final List<String> ORDER =
      Stream.of(
              under("kernels.internal", ""),
              under(
                  "internal",
                  "",
                  "torch",
                  "layers",
                  "blocks",
                  "batches",
                  "fused",
                  "simd",
                  "tape",
                  "episodes",
                  "outer"),
              under("rl.internal", ""),
              under("formats.internal", "files", "arrays", "pictures"),
              under("models.internal", ""),
              under(
                  "tasksets.internal",
                  "splits",
                  "examples",
                  "images",
                  "text",
                  "tables",
                  "vectors",
                  "packed",
                  "sampling",
                  "rows",
                  "datasets"),
              under(
                  "experiments.internal",
                  "options",
                  "catalog",
                  "heads",
                  "resolve",
                  "scores",
                  "store",
                  "checks",
                  "run",
                  "cluster",
                  "uses",
                  "analysis",
                  "figures"),
              under("spark.internal", ""))
          .flatMap(names -> names)
          .toList();

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              place -> !place.contains("-tests.jar") && !place.contains("jmh_generated"))
          .importPackages("org.maml4j");

  private static Stream<String> under(String parent, String... names) {
    return Stream.of(names).map(name -> ROOT + parent + (name.isEmpty() ? "" : "." + name));
  }

  private static Stream<JavaClass> topLevel() {
    return CLASSES.stream()
        .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"));
  }

  @Test
  void internalPackagesUseOnlyThoseBeforeThem() {
    assertThat(
            topLevel()
                .map(JavaClass::getPackageName)
                .filter(name -> name.contains(".internal"))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(ORDER);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void algorithmsSeeOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "algorithms")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ROOT + ".internal..", "ai.djl.pytorch..")
        .check(CLASSES);
  }

  @Test
  void internalCodeCallsNoEntryPoint() {
    noClasses()
        .that()
        .resideInAPackage("..internal..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Maml.class, MetaOptimizer.class, Experiments.class, Analysis.class, Show.class)
        .check(CLASSES);
  }

  @Test
  void optionsAreReadOnlyWhereTheyAreResolved() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..internal.options", "..internal.resolve")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Settings.class)
        .check(CLASSES);
  }

  @Test
  void noPackageHasMoreThanThirtyFiles() {
    assertThat(
            topLevel()
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
        .containsKeys(ROOT + "cli", ROOT + "benchmarks")
        .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(30));
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(topLevel().map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
  }

  @Test
  void anAlgorithmsNameIsAStringOnlyInItsOwnFile() throws IOException {
    Map<Path, String> sources = new HashMap<>();
    try (Stream<Path> modules = Files.list(Path.of("../../.."))) {
      for (Path root :
          modules
              .map(module -> module.resolve("src/main/java"))
              .filter(Files::isDirectory)
              .toList()) {
        try (Stream<Path> files = Files.walk(root)) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            sources.put(file, Files.readString(file));
          }
        }
      }
    }
    for (MethodSpec method : Catalog.all(MethodSpec.class)) {
      // A command of the same name is another thing.
      String name =
          "(?<!commands\\.put\\()\""
              + Pattern.quote(method.name())
              + "\"|\"[^\"\\n]*--algorithm "
              + Pattern.quote(method.name());
      assertThat(
              sources.keySet().stream()
                  .filter(file -> Pattern.compile(name).matcher(sources.get(file)).find()))
          .as(method.name())
          .singleElement()
          .matches(
              file ->
                  sources.get(file).contains("MethodSpec SPEC =")
                      || sources.get(file).contains("MethodSpec.of("));
    }
  }
}
