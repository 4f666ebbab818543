package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;

/**
 * A picture of tasks, in reading order. Each has a row for each label: its support images framed in
 * blue, then its queries framed in orange.
 */
final class Sheet {
  private static final int SUPPORT = 0x0072b2;
  private static final int QUERY = 0xe69f00;
  private static final int PAPER = 0xffffff;
  private static final int FRAME = 1;
  private static final int GAP = 4;
  private static final int MARGIN = 8;
  private static final long MOST_PIXELS = 50_000_000;

  private final int channels;
  private final int tall;
  private final int wide;
  private final BufferedImage image;

  Sheet(List<Task> tasks) {
    Task first = tasks.get(0);
    Shape support = first.supportX().shape();
    if (support.dimension() != 4) {
      throw new InputException("These tasks have no images to draw. Write a .safetensors file.");
    } else if (!Targets.areLabels(first.supportY())) {
      throw new InputException(
          "These tasks have no classes to draw in rows. Write a .safetensors file.");
    }
    channels = (int) support.get(1);
    tall = (int) support.get(2);
    wide = (int) support.get(3);
    int ways =
        tasks.stream()
            .mapToInt(task -> Math.max(task.ways(), Targets.classes(task.queryY())))
            .max()
            .orElseThrow();
    int queriesAt = longestRow(tasks, Task::supportY) * (wide + 2 * FRAME) + GAP;
    int width = queriesAt + longestRow(tasks, Task::queryY) * (wide + 2 * FRAME) + 2 * MARGIN;
    int height = ways * (tall + 2 * FRAME) + 2 * MARGIN;
    if ((long) width * height * tasks.size() > MOST_PIXELS) {
      throw new InputException(
          "The sheet would have more than 50 megapixels. Lower --count, or write a .safetensors"
              + " file.");
    }
    int columns = (int) Math.ceil(Math.sqrt((double) tasks.size() * height / width));
    columns = Math.min(columns, tasks.size());
    int rows = (tasks.size() + columns - 1) / columns;
    image = new BufferedImage(columns * width, rows * height, BufferedImage.TYPE_INT_RGB);
    fill(0, 0, image.getWidth(), image.getHeight(), PAPER);
    for (int i = 0; i < tasks.size(); i++) {
      Task task = tasks.get(i);
      int left = i % columns * width + MARGIN;
      int top = i / columns * height + MARGIN;
      draw(task.supportX(), task.supportY(), left, top, SUPPORT);
      draw(task.queryX(), task.queryY(), left + queriesAt, top, QUERY);
    }
  }

  private static int longestRow(List<Task> tasks, Function<Task, PlainArray> targets) {
    int longest = 0;
    for (Task task : tasks) {
      int[] counts = new int[Targets.classes(targets.apply(task))];
      for (long label : targets.apply(task).toLongs()) {
        longest = Math.max(longest, ++counts[(int) label]);
      }
    }
    return longest;
  }

  private void draw(PlainArray images, PlainArray targets, int left, int top, int frame) {
    float[] values = images.toFloats();
    long[] labels = targets.toLongs();
    int[] drawn = new int[Targets.classes(targets)];
    int plane = tall * wide;
    for (int example = 0; example < labels.length; example++) {
      int label = (int) labels[example];
      int x = left + drawn[label]++ * (wide + 2 * FRAME);
      int y = top + label * (tall + 2 * FRAME);
      fill(x, y, wide + 2 * FRAME, tall + 2 * FRAME, frame);
      for (int pixel = 0; pixel < plane; pixel++) {
        int rgb = 0;
        for (int band = 0; band < 3; band++) {
          float value = values[(example * channels + band % channels) * plane + pixel];
          rgb = (rgb << 8) | Math.round(255 * Math.max(0, Math.min(1, value)));
        }
        image.setRGB(x + FRAME + pixel % wide, y + FRAME + pixel / wide, rgb);
      }
    }
  }

  private void fill(int left, int top, int width, int height, int rgb) {
    int[] row = new int[width];
    Arrays.fill(row, rgb);
    image.setRGB(left, top, width, height, row, 0, 0);
  }

  void writeTo(OutputStream out) throws IOException {
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", stream);
    }
  }
}
