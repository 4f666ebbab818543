package org.maml4j.models.internal;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.formats.internal.arrays.TorchFile;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.Require;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/**
 * The content of a file that {@code maml4j_torch.export} wrote. It is a {@code torch.save} file
 * with a manifest, the module's state dict, the trace's constants, and a trial batch with its
 * outputs.
 */
public final class TracedModule {
  private static final int FORMAT = 1;
  private static final String MANIFEST = "maml4j";

  /** Of the largest output. It is wide, as it only has to tell rounding from another function. */
  private static final double TRIAL_TOLERANCE = 1e-3;

  private final Path file;
  private final Manifest manifest;
  private final Map<String, PlainArray> tensors;
  private final Map<String, PlainArray> state;
  private final Script script;

  /**
   * What the exporter says of the module.
   *
   * @param aliases for a tensor with several names, the next name after each
   * @param lastLayer the weight and any bias of the dense layer that ends the head, if one does
   */
  record Manifest(
      int format,
      String name,
      List<String> parameters,
      List<String> frozen,
      Map<String, String> aliases,
      List<String> lastLayer,
      String source,
      List<Segment> body,
      List<Segment> head) {}

  /**
   * A function of the trace, and the norm or the dropout that follows it, unless it is the last.
   *
   * @param reads its parameters by name, and its constants as {@code NUMBER:TYPE}
   * @param channels whether the dropout drops whole channels
   */
  record Segment(
      String function,
      List<String> reads,
      @Nullable String norm,
      @Nullable Double epsilon,
      @Nullable String dropout,
      @Nullable Double rate,
      @Nullable Boolean channels) {}

  private TracedModule(Path file, Manifest manifest, Map<String, PlainArray> tensors) {
    this.file = file;
    this.manifest = manifest;
    this.tensors = tensors;
    Map<String, PlainArray> listed = new LinkedHashMap<>();
    tensors.forEach(
        (key, value) -> {
          if (key.startsWith("state_dict.")) {
            listed.put(key.substring(key.indexOf('.') + 1), value);
          }
        });
    this.state = Collections.unmodifiableMap(listed);
    this.script = Script.traced(manifest.source());
  }

  /** Tells, without running anything, whether a file is one of {@code torch.save} and no jar. */
  public static boolean mayBe(Path file) {
    return TorchFile.isZipped(file);
  }

  /** Reads a file, and runs its code on the trial batch. */
  public static TracedModule read(Path file) {
    Map<String, PlainArray> tensors = TorchFile.read(file);
    PlainArray text = tensors.get(MANIFEST);
    if (text == null) {
      throw new InputException(
          "%s holds weights, but no network. Give it to --init, or export the network with maml4j_torch.py."
              .formatted(file));
    }
    try {
      JsonNode json = Json.parse(StandardCharsets.UTF_8.decode(text.bytes()).toString());
      if (json.path("format").asInt() != FORMAT) {
        throw new InputException(
            "%s is in a newer format than %d. Export it with this version's maml4j_torch.py."
                .formatted(file, FORMAT));
      }
      TracedModule module = new TracedModule(file, Json.convert(json, Manifest.class), tensors);
      module.tryOut();
      return module;
    } catch (JsonProcessingException | EngineException e) {
      throw new InputException(
          "%s cannot be run by libtorch %s. Export it with that version of PyTorch.\n%s"
              .formatted(
                  file,
                  Engine.getEngine("PyTorch").getVersion(),
                  String.valueOf(e.getMessage()).strip()),
          e);
    }
  }

  private void tryOut() {
    TracedNetwork network = new TracedNetwork(this, outputs());
    PlainArray inputs = tensor("trial.inputs");
    double[] expected = tensor("trial.outputs").toDoubles();
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      List<NDArray> weights =
          manifest.parameters().stream()
              .map(name -> Tensors.upload(scope, parameter(name), inputs.type()))
              .toList();
      NormRule asInEval =
          (layer, step, values) -> {
            NDList moments = new NDList();
            Stream.of(".running_mean", ".running_var")
                .flatMap(moment -> Stream.ofNullable(state.get(layer + moment)))
                .forEach(value -> moments.add(Tensors.upload(scope, value, inputs.type())));
            return new NormSource(0, moments.isEmpty() ? null : moments, null);
          };
      NDArray outputs =
          network.forward(
              Parameters.of(manifest.parameters(), weights),
              Tensors.upload(scope, inputs, inputs.type()),
              Context.testing().with(asInEval));
      double[] found = PlainArray.of(outputs).toDoubles();
      double error =
          IntStream.range(0, found.length)
              .mapToDouble(i -> Math.abs(found[i] - expected[i]))
              .max()
              .orElse(0);
      if (!(error <= TRIAL_TOLERANCE * Arrays.stream(expected).map(Math::abs).max().orElse(0))) {
        throw new InputException(
            "%s gives other outputs here than it gave in PyTorch, by up to %s. Check that its weights are finite, and that it computes by PyTorch's operations alone."
                .formatted(file, error));
      }
    }
  }

  /** Returns its declaration. Statistics that have seen data are used, and left as they are. */
  public ModelSpec spec() {
    ModelSpec spec =
        ModelSpec.of("torch." + manifest.name(), this::network)
            .with(Trait.OWN_RATES)
            .prefer("fast-lr", 0.01)
            .prefer("meta-lr", 0.001);
    for (Map.Entry<String, String> alias : manifest.aliases().entrySet()) {
      spec = spec.alias(alias.getKey(), alias.getValue());
    }
    if (norms().isEmpty()) {
      return spec;
    }
    spec = spec.with(Trait.BATCH_NORM);
    boolean trained =
        norms().stream().allMatch(norm -> state.containsKey(norm + ".running_mean"))
            && RunningStatistics.haveSeenData(state);
    return trained ? spec.prefer("norm", "running").prefer("statistics", "fixed") : spec;
  }

  private Network network(ModelSpec.Request run) {
    requireInput(run.input());
    return network(run.outputs());
  }

  /** Returns the network, with a new last layer if it has another number of outputs. */
  public Network network(int outputs) {
    return new TracedNetwork(this, Require.positive("The number of outputs", outputs));
  }

  /** Returns a file's {@link #hash()}, without running it. */
  public static String hash(Path file) {
    return ContentHash.ofWeights(TorchFile.read(file));
  }

  /** Returns a hash of the code and the weights. */
  public String hash() {
    return ContentHash.ofWeights(tensors);
  }

  void requireInput(Shape example) {
    Shape traced = tensor("trial.inputs").shape().slice(1);
    if (!example.equals(traced)) {
      throw new InputException(
          "%s was exported for examples of the shape %s, but these have %s. Export it for those, or prepare the data alike."
              .formatted(file, traced, example));
    }
  }

  List<String> norms() {
    return Stream.concat(manifest.body().stream(), manifest.head().stream())
        .flatMap(segment -> Stream.ofNullable(segment.norm()))
        .distinct()
        .toList();
  }

  int outputs() {
    return (int) tensor("trial.outputs").shape().tail();
  }

  PlainArray parameter(String name) {
    return tensor("state_dict." + name);
  }

  PlainArray tensor(String key) {
    PlainArray tensor = tensors.get(key);
    if (tensor == null) {
      throw new InputException("%s lacks %s. Export it again.".formatted(file, key));
    }
    return tensor;
  }

  Manifest manifest() {
    return manifest;
  }

  Map<String, PlainArray> state() {
    return state;
  }

  Script script() {
    return script;
  }
}
