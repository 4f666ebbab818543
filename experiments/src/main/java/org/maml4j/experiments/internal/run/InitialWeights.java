package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.models.internal.StateDict;
import org.maml4j.spec.Trait;

/** The weights of {@code --init}, and the classes that they are known to be trained on. */
record InitialWeights(Path file, Map<String, PlainArray> weights, TrainedClasses classes) {

  static InitialWeights read(Path file, RunSpec run) {
    Safetensors content = Safetensors.read(file);
    Checkpoint saved = Checkpoint.isOne(content) ? Checkpoint.of(file, content) : null;
    try {
      return new InitialWeights(
          file,
          saved != null
              ? saved.weights()
              : StateDict.of(run.model().spec())
                  .toWeights(content.tensors(), run.method().spec().has(Trait.STATISTICS)),
          TrainedClasses.in(content.metadata()));
    } catch (InputException e) {
      throw unfit(file, e);
    } catch (JsonProcessingException e) {
      throw new InputException(
          "--init %s: its list of trained classes is damaged. Export it again.".formatted(file), e);
    }
  }

  /** Replaces a trainer's weights: all of them, or with {@code --init-partial} those that fit. */
  void loadInto(Trainer trainer, Consumer<String> warn) {
    try {
      Map<String, PlainArray> taken =
          trainer.spec().model().initPartial()
              ? over(trainer.loop().weights(), warn)
              : withOwnState(trainer.loop().weights(), warn);
      taken.forEach(InitialWeights::requireReal);
      trainer.loop().loadWeights(taken);
    } catch (InputException e) {
      throw unfit(file, e);
    }
  }

  /** Another algorithm's weights serve as a start: only the network's part must fit. */
  private Map<String, PlainArray> withOwnState(Map<String, PlainArray> own, Consumer<String> warn) {
    Map<String, PlainArray> state = new LinkedHashMap<>(weights);
    List<String> foreign =
        weights.keySet().stream().filter(n -> OwnState.includes(n) && !own.containsKey(n)).toList();
    foreign.forEach(state::remove);
    if (!foreign.isEmpty()) {
      warn.accept(
          "--init left out %s tensors that belong to another algorithm, such as %s."
              .formatted(foreign.size(), foreign.get(0)));
    }
    own.keySet().stream()
        .filter(OwnState::includes)
        .forEach(name -> state.putIfAbsent(name, OwnState.startOf(name, own, weights)));
    return state;
  }

  private Map<String, PlainArray> over(Map<String, PlainArray> own, Consumer<String> warn) {
    Map<String, PlainArray> merged = new LinkedHashMap<>(own);
    List<String> rest = new ArrayList<>();
    own.forEach(
        (name, initial) -> {
          PlainArray found = weights.get(name);
          if (found == null) {
            merged.put(name, OwnState.startOf(name, own, weights));
            rest.add(name + " is missing");
          } else if (!found.shape().equals(initial.shape())) {
            rest.add(
                "%s has the shape %s instead of %s"
                    .formatted(name, found.shape(), initial.shape()));
          } else {
            merged.put(name, found);
          }
        });
    int taken = own.size() - rest.size();
    if (taken == 0) {
      throw new InputException("None of its tensors fits this model.");
    }
    weights.keySet().stream()
        .filter(name -> !own.containsKey(name))
        .forEach(name -> rest.add(name + " is unknown"));
    if (!rest.isEmpty()) {
      warn.accept(
          "--init-partial took %s of the model's %s tensors from %s, and left out:\n  %s"
              .formatted(taken, own.size(), file, String.join("\n  ", rest)));
    }
    return merged;
  }

  private static void requireReal(String name, PlainArray weight) {
    if (!weight.type().isFloating()
        || !Arrays.stream(weight.toDoubles()).allMatch(Double::isFinite)) {
      throw new InputException(name + " must hold finite floating-point numbers, but does not.");
    }
  }

  private static InputException unfit(Path file, InputException cause) {
    return new InputException(
        ("--init %s: %s\nGive weights that were made with this --model, --width, --ways and image"
                + " size; --init-partial takes those that fit.")
            .formatted(file, cause.getMessage()),
        cause);
  }
}
