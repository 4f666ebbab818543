package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.internal.Targets;
import org.maml4j.tasksets.Taskset;

/** Writes tasks to a file, exactly as a network gets them. */
public final class Episodes {
  private static final long MOST_BYTES = 1L << 30;

  private Episodes() {}

  /** Writes the tasks {@code 0 … count − 1} as tensors or a picture, as the file's name says. */
  public static void write(Taskset taskset, int count, Path out) {
    String name = out.toString().toLowerCase(Locale.ROOT);
    if (!name.endsWith(".safetensors") && !isSheet(out)) {
      throw new InputException("--out is " + out + ", but must end in .safetensors or .png.");
    }
    List<Task> tasks = draw(taskset, count);
    Disk.writeOutput(out, isSheet(out) ? new Sheet(tasks)::writeTo : tensors(tasks)::writeTo);
  }

  /** Every task takes the room of the largest. */
  private static List<Task> draw(Taskset taskset, int count) {
    List<Task> tasks = new ArrayList<>();
    long support = 0;
    long queries = 0;
    do {
      Task task = taskset.task(tasks.size());
      tasks.add(task);
      support = Math.max(support, task.supportX().shape().size());
      queries = Math.max(queries, task.queryX().shape().size());
      long most = MOST_BYTES / (Math.max(1, support + queries) * Float.BYTES);
      if (count < 1 || count > most) {
        throw new InputException(
            "--count is %s, but must be from 1 to %s: a file holds up to 1 GiB of such tasks."
                .formatted(count, most));
      }
    } while (tasks.size() < count);
    return tasks;
  }

  /** Tells whether a file is to be a picture. */
  public static boolean isSheet(Path out) {
    return out.toString().toLowerCase(Locale.ROOT).endsWith(".png");
  }

  private static Safetensors tensors(List<Task> tasks) {
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    // Labels come first, so that every tensor is aligned to its element's size.
    if (!tasks.get(0).classes().isEmpty()) {
      tensors.put("classes", stack(tasks, Episodes::classes));
    }
    if (isUneven(tasks, Task::supportY) || isUneven(tasks, Task::queryY)) {
      tensors.put("support_count", counts(tasks, Task::supportY));
      tensors.put("query_count", counts(tasks, Task::queryY));
    }
    tensors.put("support_y", stack(tasks, Task::supportY));
    tensors.put("query_y", stack(tasks, Task::queryY));
    tensors.put("support_x", stack(tasks, task -> floats(task.supportX())));
    tensors.put("query_x", stack(tasks, task -> floats(task.queryX())));
    return new Safetensors(tensors, Map.of());
  }

  private static boolean isUneven(List<Task> tasks, Function<Task, PlainArray> part) {
    return tasks.stream().mapToLong(task -> part.apply(task).shape().head()).distinct().count() > 1;
  }

  private static PlainArray counts(List<Task> tasks, Function<Task, PlainArray> part) {
    long[] counts = tasks.stream().mapToLong(task -> part.apply(task).shape().head()).toArray();
    return PlainArray.of(counts, counts.length);
  }

  private static PlainArray classes(Task task) {
    long[] classes = task.classes().stream().mapToLong(Integer::longValue).toArray();
    return PlainArray.of(classes, classes.length);
  }

  private static PlainArray floats(PlainArray inputs) {
    return PlainArray.of(inputs.toFloats(), inputs.shape().getShape());
  }

  /** Fills a shorter task up to the longest: with −1 in place of labels, and else with 0. */
  private static PlainArray stack(List<Task> tasks, Function<Task, PlainArray> part) {
    List<PlainArray> parts = tasks.stream().map(part).toList();
    PlainArray first = parts.get(0);
    Shape example = first.shape().slice(1);
    long rows = parts.stream().mapToLong(each -> each.shape().head()).max().orElseThrow();
    int length = Math.toIntExact(rows * example.size() * first.type().getNumOfBytes());
    byte[] bytes = new byte[Math.multiplyExact(parts.size(), length)];
    Arrays.fill(bytes, (byte) (Targets.areLabels(first) ? -1 : 0));
    for (int i = 0; i < parts.size(); i++) {
      PlainArray each = parts.get(i);
      if (each.type() != first.type() || !each.shape().slice(1).equals(example)) {
        throw new InputException(
            "Task %s has an array of %s where task 0 has %s, so they fit no one tensor. Give all examples one type and shape."
                .formatted(i, each, first));
      }
      each.bytes().get(bytes, i * length, each.bytes().remaining());
    }
    Shape shape = new Shape(parts.size(), rows).addAll(example);
    return PlainArray.wrap(bytes, first.type(), shape.getShape());
  }
}
