package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.resolve.ExpectedPixels;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.StoredEncoding;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.arrays.TorchFile;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.FixedStatistics;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.models.internal.StateDict;

/**
 * The weights of {@code --init}, and the classes and inputs that they are known to be trained on.
 */
record InitialWeights(
    Path file,
    Map<String, PlainArray> weights,
    TrainedClasses classes,
    ExpectedPixels pixels,
    StoredEncoding encoding,
    boolean fromTorch) {

  /** Reads a file, or the last checkpoint of a run that is named as for {@code eval}. */
  static InitialWeights read(Path named, RunSpec run) {
    Path file = locate(named, run.places().runsDir());
    boolean fromTorch = TorchFile.isOne(file);
    Safetensors content =
        fromTorch ? new Safetensors(TorchFile.read(file), Map.of()) : content(file);
    Checkpoint saved = Checkpoint.isOne(content) ? Checkpoint.of(file, content) : null;
    try {
      return new InitialWeights(
          file,
          saved != null
              ? saved.weights()
              : fromTorch
                  ? content.tensors()
                  : StateDict.of(run.model().spec())
                      .toWeights(
                          content.tensors(), run.model().statistics() != RunSpec.Statistics.NONE),
          TrainedClasses.in(content.metadata()),
          saved != null
              ? ExpectedPixels.of(saved.origin().options())
              : ExpectedPixels.in(content.metadata()),
          StoredEncoding.in(content.metadata()),
          fromTorch);
    } catch (InputException e) {
      throw new InputException("--init %s: %s".formatted(file, e.getMessage()), e);
    } catch (JsonProcessingException e) {
      throw new InputException(
          "--init %s: its list of trained classes is damaged. Export it again.".formatted(file), e);
    }
  }

  private static Path locate(Path named, Path runsDir) {
    if (Files.exists(named) && !Files.isDirectory(named)) {
      return named;
    } else if (!Files.exists(named)
        && (named.getNameCount() > 1 || Extension.of(named).isPresent())
        && !Files.exists(runsDir.resolve(named))) {
      throw new InputException(
          "--init %s: there is no such file or folder. Give a file of weights, or a run."
              .formatted(named));
    }
    try {
      return RunFolder.find(runsDir, named.toString()).locate(RunFolder.LAST);
    } catch (InputException e) {
      throw new InputException("--init takes a file of weights or a run. " + e.getMessage(), e);
    }
  }

  private static Safetensors content(Path file) {
    try {
      return Safetensors.read(file);
    } catch (InputException e) {
      if (Extension.isAmong(
          file, "pt", "pth", "th", "ckpt", "bin", "pkl", "gz", "onnx", "npz", "h5")) {
        throw new InputException(
            "--init %s is neither a file of torch.save nor a safetensors file. If it was downloaded, see that it is the file itself and not a web page or a Git LFS pointer."
                .formatted(file),
            e);
      }
      throw e;
    }
  }

  /** Replaces a trainer's weights: all of them, or with {@code --init-partial} those that fit. */
  void loadInto(Trainer trainer, StoredEncoding wanted, Consumer<String> warn) {
    Optional<String> otherPixels =
        pixels.differenceFrom(ExpectedPixels.of(trainer.config().toMap()));
    boolean partial = trainer.spec().model().initPartial();
    Map<String, PlainArray> own = trainer.loop().weights();
    // Whether a failure means weights of another size. The others name their own way out.
    boolean misfit = !fromTorch;
    try {
      TorchWeights match = fromTorch ? match(trainer, own) : null;
      misfit = true;
      Map<String, PlainArray> taken =
          match != null
              ? match.taken(partial)
              : partial ? over(own, warn) : withOwnState(own, warn);
      misfit = false;
      Map<String, PlainArray> state =
          match == null ? taken : completed(trainer, match, taken, own, warn);
      state.forEach(
          (name, weight) -> {
            if (own.containsKey(name)) {
              requireReal(name, weight);
            }
          });
      misfit = true;
      trainer.loop().loadWeights(withWholeCarriedState(state, own, warn));
    } catch (InputException e) {
      throw misfit
          ? unfit(e, otherPixels, partial)
          : new InputException("--init %s: %s".formatted(file, e.getMessage()), e);
    }
    otherPixels.ifPresent(
        difference ->
            warn.accept(
                "--init %s: %s They will do worse until training makes up for it. Prepare the images alike, unless you mean this."
                    .formatted(file, difference)));
    if (encoding.exists() && !encoding.agreesWith(wanted)) {
      warn.accept(
          "--init %s: the weights were trained on another encoding of the rows: other columns, categories, means or scales. This run fits its own, so they will do worse until training makes up for it. To use them as they are, give the new file to eval or predict."
              .formatted(file));
    }
  }

  private Map<String, PlainArray> withWholeCarriedState(
      Map<String, PlainArray> state, Map<String, PlainArray> own, Consumer<String> warn) {
    List<String> anew = OwnState.carriedInPart(own, weights);
    Map<String, PlainArray> whole = new LinkedHashMap<>(state);
    anew.forEach(name -> whole.put(name, own.get(name)));
    if (!anew.isEmpty()) {
      warn.accept(
          "--init has only a part of the inner optimizer's state, so all of it starts anew.");
    }
    return whole;
  }

  private TorchWeights match(Trainer trainer, Map<String, PlainArray> own) {
    Network network = trainer.network();
    List<String> head = Body.of(network, trainer.input()).dropped();
    return new TorchWeights(weights, trainer.spec().model().spec(), network, own, head);
  }

  private Map<String, PlainArray> completed(
      Trainer trainer,
      TorchWeights match,
      Map<String, PlainArray> taken,
      Map<String, PlainArray> own,
      Consumer<String> warn) {
    RunSpec run = trainer.spec();
    List<String> state = own.keySet().stream().filter(name -> name.contains("/")).toList();
    // Only training measures statistics, so a test without it would use the placeholders.
    boolean untrained = run.method().running() && run.periods().iterations() == 0;
    if ((untrained || FixedStatistics.areUsedBy(trainer.network()))
        && !match.missingStatistics().isEmpty()) {
      throw new InputException(
          "It lacks running statistics, such as %s. Give --norm inductive, or train with --statistics tracked."
              .formatted(match.missingStatistics().get(0)));
    }
    warn.accept(
        "--init %s: %s%s"
            .formatted(
                file,
                match.report()
                    + (state.isEmpty()
                        ? ""
                        : "\n  Not in such a file: %s of the algorithm's own tensors, such as %s."
                            .formatted(state.size(), state.get(0))),
                run.data().pixels() == null
                    ? ""
                    : "\n"
                        + "  The file says nothing of its training images. Prepare yours alike,"
                        + " and test on other classes."));
    Map<String, PlainArray> start = new LinkedHashMap<>();
    own.keySet().forEach(name -> start.put(name, OwnState.startOf(name, own, taken)));
    return start;
  }

  /** Another algorithm's weights serve as a start: only the network's part must fit. */
  private Map<String, PlainArray> withOwnState(Map<String, PlainArray> own, Consumer<String> warn) {
    Map<String, PlainArray> state = new LinkedHashMap<>(weights);
    List<String> foreign = new ArrayList<>();
    weights.forEach(
        (name, tensor) -> {
          // Whole numbers are counters or indices, never weights.
          if (OwnState.isForOtherClasses(name, tensor, own)
              || (!own.containsKey(name)
                  && (OwnState.includes(name) || !tensor.type().isFloating()))) {
            foreign.add(name);
          }
        });
    foreign.forEach(state::remove);
    if (!foreign.isEmpty()) {
      warn.accept(
          "--init left out %s tensors that are counters or belong to another algorithm or other classes, such as %s."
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
    if (weights.keySet().stream()
        .anyMatch(name -> RunningStatistics.includes(name) && !own.containsKey(name))) {
      warn.accept("To use the file's running statistics, give --norm running --statistics fixed.");
    }
    return merged;
  }

  private static void requireReal(String name, PlainArray weight) {
    if (!weight.type().isFloating()
        || !Arrays.stream(weight.toDoubles()).allMatch(Double::isFinite)) {
      throw new InputException(name + " must hold finite floating-point numbers, but does not.");
    }
  }

  private InputException unfit(
      InputException cause, Optional<String> otherPixels, boolean partial) {
    return new InputException(
        "--init %s: %s\n%sGive weights that were made with this --model, --width, --ways and %s%s."
            .formatted(
                file,
                cause.getMessage(),
                otherPixels.map(text -> text + " ").orElse(""),
                encoding.exists() ? "columns" : "image size",
                partial ? "" : "; --init-partial takes those that fit"),
        cause);
  }
}
