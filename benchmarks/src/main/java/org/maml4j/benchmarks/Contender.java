package org.maml4j.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A program that times a meta-step in a process of its own, and prints the result as JSON.
 *
 * @param pointer where the median time in milliseconds stands in that JSON
 */
record Contender(String name, List<String> command, String pointer) {
  static final String CHANNELS_LAST = "--channels-last";

  /**
   * What one run showed.
   *
   * @param megabytes the peak resident memory of all its processes together; 0 except on Linux
   */
  record Timing(double milliseconds, double megabytes) {}

  /** Runs a JMH benchmark, with parameters such as {@code options=workers:1}. */
  static Contender jmh(String name, Class<?> benchmark, Workload workload, String... parameters) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--add-modules=jdk.incubator.vector");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "org.openjdk.jmh.Main"));
    command.addAll(List.of(benchmark.getName(), "-p", "workload=" + workload.name()));
    // This process is the fork, so that its memory is the benchmark's alone.
    command.addAll(
        List.of("-f", "0", "-foe", "true", "-v", "SILENT", "-rf", "json", "-rff", "/dev/stdout"));
    for (String parameter : parameters) {
      command.addAll(List.of("-p", parameter));
    }
    return new Contender(name, command, "/0/primaryMetric/scorePercentiles/50.0");
  }

  /** Runs a script of {@code benchmarks/peers}. */
  static Contender peer(
      String library, String python, String mode, Workload workload, String... flags) {
    String script = Path.of("benchmarks", "peers", library + "_maml.py").toString();
    List<String> command =
        new ArrayList<>(List.of(python, "-B", script, workload.name(), "--mode", mode));
    command.addAll(List.of(flags));
    String layout = command.contains(CHANNELS_LAST) ? ", channels last" : "";
    return new Contender(library + " " + mode + layout, command, "/median_ms");
  }

  Timing run() throws IOException, InterruptedException {
    Path output = Files.createTempFile("maml4j-benchmark", ".json");
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(output.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      Map<Long, Long> peaks = new HashMap<>();
      while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
            .forEach(each -> peaks.merge(each.pid(), peakKilobytes(each.pid()), Math::max));
      }
      double milliseconds = new ObjectMapper().readTree(output.toFile()).at(pointer).asDouble();
      if (process.exitValue() != 0 || milliseconds <= 0) {
        throw new IOException("This command gave no time: " + String.join(" ", command));
      }
      return new Timing(milliseconds, peaks.values().stream().mapToLong(k -> k).sum() / 1024.0);
    } finally {
      Files.delete(output);
    }
  }

  private static long peakKilobytes(long pid) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(pid), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }
}
