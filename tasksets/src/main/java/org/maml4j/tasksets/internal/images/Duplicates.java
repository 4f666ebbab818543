package org.maml4j.tasksets.internal.images;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.maml4j.tasksets.Split;

/** Finds images that have the same pixels but lie in different splits. */
public record Duplicates(ImageStore store, List<Inventory.Entry> classes) {
  /** An image by its class, its number there, and its number in the store. */
  private record Place(int imageClass, int image, int number) {}

  /** Returns the groups of equal images that lie in more than one split. */
  public List<List<Inventory.Image>> find() {
    List<Place> all = new ArrayList<>();
    for (int imageClass = 0; imageClass < classes.size(); imageClass++) {
      for (int image = 0; image < classes.get(imageClass).images(); image++) {
        all.add(new Place(imageClass, image, all.size()));
      }
    }
    // By checksum first, so that only a few suspects' pixels are on the heap at a time.
    return acrossSplits(all, this::checksum)
        .flatMap(suspects -> acrossSplits(suspects, this::pixels))
        .map(group -> group.stream().map(this::describe).toList())
        .toList();
  }

  private <K> Stream<List<Place>> acrossSplits(Collection<Place> places, Function<Place, K> key) {
    Map<K, List<Place>> groups = new LinkedHashMap<>();
    for (Place place : places) {
      groups.computeIfAbsent(key.apply(place), unused -> new ArrayList<>(1)).add(place);
    }
    return groups.values().stream()
        .filter(group -> group.stream().anyMatch(each -> split(each) != split(group.get(0))));
  }

  private Split split(Place place) {
    return classes.get(place.imageClass()).split();
  }

  private ByteBuffer pixels(Place place) {
    byte[] image = new byte[store.index().format().bytes()];
    store.copy(place.imageClass(), place.image(), image, 0);
    return ByteBuffer.wrap(image);
  }

  private long checksum(Place place) {
    CRC32C checksum = new CRC32C();
    checksum.update(pixels(place));
    return checksum.getValue();
  }

  private Inventory.Image describe(Place place) {
    String className = classes.get(place.imageClass()).name();
    List<String> files = store.index().files();
    String file = files.isEmpty() ? "" : files.get(place.number());
    return new Inventory.Image(
        className,
        split(place),
        place.image(),
        file.isEmpty() ? "image " + place.image() + " of \"" + className + "\"" : file);
  }
}
