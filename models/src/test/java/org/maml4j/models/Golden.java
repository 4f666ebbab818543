package org.maml4j.models;

import ai.djl.Device;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.torch.Torch;

/** The networks, tasks and learn2learn's results in the folder {@code golden}. */
enum Golden {
  OMNIGLOT_FC("omniglot-fc", Models.omniglotFc(new Shape(1, 6, 6), 3, 10, 8, 6, 6)),
  OMNIGLOT_CNN("omniglot-cnn", Models.omniglotCnn(new Shape(1, 28, 28), 3, 4)),
  CNN4("cnn4", Models.cnn4(new Shape(3, 35, 35), 3, 4));

  final Network network;
  private final Map<String, PlainArray> arrays = new TreeMap<>();

  Golden(String name, Network network) {
    this.network = network;
    try (InputStream file = Golden.class.getResourceAsStream("/golden/" + name + ".safetensors");
        NDManager manager = Torch.newManager(Device.cpu())) {
      NDList.decode(manager, file.readAllBytes())
          .forEach(tensor -> arrays.put(tensor.getName(), PlainArray.of(tensor)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  double[] values(String key) {
    return arrays.get(key).toDoubles();
  }

  /** Returns the arrays whose keys have this prefix, under the rest of their keys. */
  Map<String, PlainArray> under(String prefix) {
    Map<String, PlainArray> found = new TreeMap<>();
    arrays.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> found.put(key.substring(prefix.length()), arrays.get(key)));
    return found;
  }

  List<Task> tasks() {
    return IntStream.range(0, 2)
        .mapToObj(
            i ->
                Task.of(
                    row("support_x", i), row("support_y", i), row("query_x", i), row("query_y", i)))
        .toList();
  }

  private PlainArray row(String key, int index) {
    PlainArray all = arrays.get(key);
    byte[] bytes = new byte[all.bytes().remaining() / (int) all.shape().head()];
    all.bytes().get(index * bytes.length, bytes);
    return PlainArray.wrap(bytes, all.type(), all.shape().slice(1).getShape());
  }
}
