package org.maml4j.tasksets;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.PlainArray;
import org.maml4j.Task;

/** Plain, slow operations on images, to check the quick ones by. */
final class PlainImages {
  private PlainImages() {}

  static List<ByteBuffer> of(PlainArray images) {
    int count = (int) images.shape().head();
    int bytes = (int) images.shape().size() / count;
    return IntStream.range(0, count).mapToObj(i -> images.bytes().slice(i * bytes, bytes)).toList();
  }

  /** Turns each plane anticlockwise as NumPy's rot90 does: out[y][x] = in[x][size - 1 - y]. */
  static byte[] turned(byte[] image, int size, int turns) {
    if (turns == 0) {
      return image;
    }
    byte[] out = new byte[image.length];
    for (int plane = 0; plane < image.length; plane += size * size) {
      for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
          out[plane + y * size + x] = image[plane + x * size + size - 1 - y];
        }
      }
    }
    return turned(out, size, turns - 1);
  }

  /** Returns how often a query has the label of the support image that is nearest in pixels. */
  static double nearestNeighbourAccuracy(Taskset tasks, int count) {
    int right = 0;
    int all = 0;
    for (Task task : tasks.batch(0, count)) {
      List<ByteBuffer> support = of(task.supportX());
      List<ByteBuffer> query = of(task.queryX());
      for (int q = 0; q < query.size(); q++) {
        ByteBuffer image = query.get(q);
        List<Long> distances =
            support.stream().map(other -> squaredDistance(image, other)).toList();
        int nearest = distances.indexOf(Collections.min(distances));
        right += task.supportY().toLongs()[nearest] == task.queryY().toLongs()[q] ? 1 : 0;
        all++;
      }
    }
    return (double) right / all;
  }

  private static long squaredDistance(ByteBuffer a, ByteBuffer b) {
    long sum = 0;
    for (int i = 0; i < a.limit(); i++) {
      long difference = Byte.toUnsignedInt(a.get(i)) - Byte.toUnsignedInt(b.get(i));
      sum += difference * difference;
    }
    return sum;
  }
}
