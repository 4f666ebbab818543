package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;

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

  private final int ways;
  private final int channels;
  private final int side;
  private final int cell;
  private final BufferedImage image;

  Sheet(List<Task> tasks) {
    Task first = tasks.get(0);
    Shape support = first.supportX().shape();
    if (support.dimension() != 4) {
      throw new InputException("These tasks have no images to draw. Write a .safetensors file.");
    }
    ways = first.classes().size();
    channels = (int) support.get(1);
    side = (int) support.tail();
    cell = side + 2 * FRAME;
    int queriesAt = (int) support.head() / ways * cell + GAP;
    int width = queriesAt + (int) first.queryX().shape().head() / ways * cell + 2 * MARGIN;
    int height = ways * cell + 2 * MARGIN;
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

  private void draw(PlainArray images, PlainArray targets, int left, int top, int frame) {
    float[] values = images.toFloats();
    long[] labels = targets.toLongs();
    int[] drawn = new int[ways];
    int plane = side * side;
    for (int example = 0; example < labels.length; example++) {
      int label = (int) labels[example];
      int x = left + drawn[label]++ * cell;
      int y = top + label * cell;
      fill(x, y, cell, cell, frame);
      for (int pixel = 0; pixel < plane; pixel++) {
        int rgb = 0;
        for (int band = 0; band < 3; band++) {
          float value = values[(example * channels + band % channels) * plane + pixel];
          rgb = (rgb << 8) | Math.round(255 * Math.max(0, Math.min(1, value)));
        }
        image.setRGB(x + FRAME + pixel % side, y + FRAME + pixel / side, rgb);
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
