package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.nio.file.Path;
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
    Task first = taskset.task(0);
    long values = first.supportX().shape().size() + first.queryX().shape().size();
    long most = MOST_BYTES / (values * Float.BYTES);
    if (count < 1 || count > most) {
      throw new InputException(
          "--count is %s, but must be from 1 to %s: a file holds up to 1 GiB of such tasks."
              .formatted(count, most));
    }
    List<Task> tasks = taskset.batch(0, count);
    Disk.writeOutput(out, isSheet(out) ? new Sheet(tasks)::writeTo : tensors(tasks)::writeTo);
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
    tensors.put("support_y", stack(tasks, Task::supportY));
    tensors.put("query_y", stack(tasks, Task::queryY));
    tensors.put("support_x", stack(tasks, task -> floats(task.supportX())));
    tensors.put("query_x", stack(tasks, task -> floats(task.queryX())));
    return new Safetensors(tensors, Map.of());
  }

  private static PlainArray classes(Task task) {
    long[] classes = task.classes().stream().mapToLong(Integer::longValue).toArray();
    return PlainArray.of(classes, classes.length);
  }

  private static PlainArray floats(PlainArray inputs) {
    return PlainArray.of(inputs.toFloats(), inputs.shape().getShape());
  }

  private static PlainArray stack(List<Task> tasks, Function<Task, PlainArray> part) {
    PlainArray first = part.apply(tasks.get(0));
    ByteBuffer bytes =
        ByteBuffer.allocate(Math.multiplyExact(tasks.size(), first.bytes().remaining()));
    tasks.forEach(task -> bytes.put(part.apply(task).bytes()));
    Shape shape = new Shape(tasks.size()).addAll(first.shape());
    return PlainArray.wrap(bytes.array(), first.type(), shape.getShape());
  }
}
