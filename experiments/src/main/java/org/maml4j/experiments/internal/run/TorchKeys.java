package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/**
 * Finds a network's tensors among those of a {@code torch.save} file, whose keys may have wrappers
 * in front ({@code state_dict.module.}) and may lack what all the body's names start with ({@code
 * features.}, {@code body.}).
 *
 * @param added what the file's keys have in front
 * @param removed what they lack
 */
record TorchKeys(String added, String removed) {
  /** Where checkpoints keep the network itself, beside such copies as a moving average. */
  private static final Pattern USUAL =
      Pattern.compile(
          "((state_dict|model_state_dict|model_state|model|net|network|module|_orig_mod)\\.)*");

  /**
   * Returns the reading under which the most tensors of the body fit.
   *
   * @param body shapes by PyTorch's names
   */
  static TorchKeys fit(Map<String, Shape> body, Map<String, PlainArray> file) {
    Map<TorchKeys, List<PlainArray>> fits = new LinkedHashMap<>();
    for (String removed : prefixes(body.keySet().iterator().next())) {
      if (body.keySet().stream().allMatch(name -> name.startsWith(removed))) {
        file.forEach(
            (key, tensor) -> {
              for (String added : prefixes(key)) {
                if (tensor.shape().equals(body.get(removed + key.substring(added.length())))) {
                  fits.computeIfAbsent(new TorchKeys(added, removed), k -> new ArrayList<>())
                      .add(tensor);
                }
              }
            });
      }
    }
    int most = fits.values().stream().mapToInt(List::size).max().orElse(0);
    fits.values().removeIf(tensors -> tensors.size() < most);
    // A few tensors of one name and shape are found by chance, in a part of another network.
    if (fits.isEmpty()
        || (4 * most < body.size() && fits.keySet().stream().noneMatch(TorchKeys::isUsual))) {
      Map.Entry<String, PlainArray> first = file.entrySet().iterator().next();
      Map.Entry<String, Shape> wanted = body.entrySet().iterator().next();
      throw new InputException(
          "Its tensors' names or shapes are not this model's. It starts with %s %s, and the model with %s %s. Check --model and --width, or export your own module with maml4j_torch.py."
              .formatted(
                  first.getKey(), first.getValue().shape(), wanted.getKey(), wanted.getValue()));
    } else if (fits.keySet().stream().anyMatch(TorchKeys::isUsual)) {
      fits.keySet().removeIf(keys -> !keys.isUsual());
    }
    if (2 * most > body.size() && fits.values().stream().distinct().count() > 1) {
      throw new InputException(
          "It holds several networks that fit, under %s. Save the one that you mean in a file of its own."
              .formatted(fits.keySet().stream().map(TorchKeys::added).distinct().toList()));
    }
    return fits.keySet().iterator().next();
  }

  private boolean isUsual() {
    return USUAL.matcher(added).matches();
  }

  /** Returns "", "a." and "a.b." of "a.b.c". */
  private static List<String> prefixes(String name) {
    return IntStream.rangeClosed(0, name.length())
        .filter(end -> end == 0 || name.charAt(end - 1) == '.')
        .mapToObj(end -> name.substring(0, end))
        .toList();
  }

  /** Returns the file's key for a name of the network. */
  String of(String name) {
    return added + (name.startsWith(removed) ? name.substring(removed.length()) : name);
  }
}
