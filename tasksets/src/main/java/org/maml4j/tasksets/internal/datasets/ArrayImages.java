package org.maml4j.tasksets.internal.datasets;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** One array of images for each class. */
public record ArrayImages(Map<String, PlainArray> imagesByClass) implements DataSet.Opener {
  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    if (imagesByClass.isEmpty()) {
      throw new InputException("The map of images is empty. Give an array for each class.");
    }
    Map<String, List<Picture>> images = new TreeMap<>();
    Map<String, ImageArray> arrays = new TreeMap<>();
    imagesByClass.forEach(
        (name, array) -> arrays.put(name, ImageArray.of("Class \"" + name + "\"", array, 1)));
    ImageFormat format =
        loading.formatOr(arrays.values().iterator().next().format(ImageFormat.LARGEST_SIZE));
    arrays.forEach(
        (name, array) ->
            images.put(
                name,
                IntStream.range(0, array.count())
                    .parallel()
                    .mapToObj(i -> array.image(i, format))
                    .toList()));
    return Photographs.inMemory("arrays", images, format, loading, sampling);
  }
}
