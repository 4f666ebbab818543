package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tensors in what {@code torch.save} was given, and names each by its path. */
final class TensorTree {
  /** These bound the walk, since a pickle's containers may hold themselves and each other. */
  private static final int MOST_VALUES = 2_000_000;

  private static final int MOST_TENSORS = 50_000;
  private static final int LONGEST_PATH = 500;

  private final Map<String, StridedTensor> found = new LinkedHashMap<>();
  private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());
  private int values;

  private TensorTree() {}

  /**
   * Returns the tensors under keys that are text, such as {@code state_dict.conv1.weight}. That
   * leaves out an optimizer's state, whose keys are numbers.
   */
  static Map<String, StridedTensor> of(Object root) throws IOException {
    TensorTree tree = new TensorTree();
    if (root instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        tree.visit(i + ".", items.get(i));
      }
    } else {
      tree.visit("", root);
    }
    return tree.found;
  }

  /** Takes a prefix that is empty or ends with a dot. */
  private void visit(String prefix, @Nullable Object value) throws IOException {
    if (prefix.length() > LONGEST_PATH
        && (value instanceof StridedTensor || ancestors.size() > 1)) {
      throw new IOException("a name in it has over " + LONGEST_PATH + " characters");
    } else if (value instanceof StridedTensor tensor && !prefix.isEmpty()) {
      String name = prefix.substring(0, prefix.length() - 1).replaceAll("\\p{C}", "?");
      if (found.put(name, tensor) != null) {
        throw new IOException("two of its tensors are named " + name);
      } else if (found.size() > MOST_TENSORS) {
        throw new IOException("it has over " + MOST_TENSORS + " tensors");
      }
    } else if (value instanceof Map<?, ?> dict && ancestors.add(dict)) {
      for (Map.Entry<?, ?> entry : dict.entrySet()) {
        if (++values > MOST_VALUES) {
          throw new IOException("it has over " + MOST_VALUES + " values");
        } else if (entry.getKey() instanceof String key && mayHoldTensors(entry.getValue())) {
          visit(prefix + key + ".", entry.getValue());
        }
      }
      ancestors.remove(dict);
    } else if (value instanceof TorchPickle.Inert object) {
      visit(prefix, object.items());
      // Where a torch.nn.Module that was saved whole keeps its state.
      for (String part : List.of("_parameters", "_buffers", "_modules")) {
        if (object.attributes().get(part) instanceof Map<?, ?> dict) {
          visit(prefix, dict);
        }
      }
    }
  }

  private static boolean mayHoldTensors(Object value) {
    return value instanceof StridedTensor
        || value instanceof Map
        || value instanceof TorchPickle.Inert;
  }
}
