package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.LayerRunner;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.torch.Autograd;

/** Puts the passes of some contexts on the tape, wherever this thread's engine takes them. */
public final class Recorder {
  private boolean recorded;

  /**
   * Returns a context whose passes are recorded, unless it normalises in a way of the user's own.
   */
  public Context over(Context context) {
    return context.normalizer() instanceof NormRule rule
        ? context.with(new Recording(rule))
        : context;
  }

  /** Returns a context with another rule for its norms, which still records if it did. */
  public static Context replacing(Context context, NormRule rule) {
    return context.with(
        context.normalizer() instanceof Recording recording ? recording.with(rule) : rule);
  }

  /** Tells whether it has recorded a pass. */
  public boolean hasRecorded() {
    return recorded;
  }

  private final class Recording implements NormRule, LayerRunner {
    private final NormRule rule;

    Recording with(NormRule other) {
      return new Recording(other);
    }

    Recording(NormRule rule) {
      this.rule = rule;
    }

    @Override
    public NormSource source(String layer, int step, Shape values) {
      return rule.source(layer, step, values);
    }

    @Override
    public Optional<NDArray> run(
        List<Operation> layers, Parameters parameters, NDArray x, Context context) {
      PassEngine engine = Tape.engine();
      List<Operation.Declaration> declared = Operation.parameters(layers);
      if (engine == null
          || declared.isEmpty()
          || !declared.stream().allMatch(each -> fits(each, parameters, x))) {
        return Optional.empty();
      }
      boolean inputGradient = Autograd.isTracked(List.of(x));

      Parameters weights =
          parameters.select(declared.stream().map(Operation.Declaration::name).toList());
      boolean constant = !inputGradient && !Autograd.isTracked(weights.tensors());
      LayerCall call =
          new LayerCall(
              layers,
              weights,
              x,
              context,
              norms(layers, x.getShape(), context.step()),
              inputGradient,
              constant);
      if (!engine.takes(call)) {
        return Optional.empty();
      }
      Tape.tidy();
      if (constant) {
        try (PassEngine.Forward pass = engine.forward(call)) {
          return Optional.of(pass.output(x.getManager()));
        }
      }
      recorded = true;
      return Optional.of(ForwardNode.of(x.getManager(), engine, call));
    }

    /** Of weights that do not fit, autograd makes what it can, or says what is wrong. */
    private static boolean fits(Operation.Declaration declared, Parameters parameters, NDArray x) {
      NDArray weight = parameters.get(declared.name());
      return weight.getShape().equals(declared.shape())
          && weight.getDataType() == x.getDataType()
          && weight.getDevice().equals(x.getDevice());
    }

    private Map<String, NormSource> norms(List<Operation> layers, Shape batch, int step) {
      Map<String, NormSource> norms = new HashMap<>();
      Operation.visit(
          layers,
          batch.slice(1),
          (layer, input) -> {
            if (layer instanceof Norm) {
              norms.put(
                  layer.name(),
                  rule.source(layer.name(), step, new Shape(batch.head()).addAll(input)));
            }
          });
      return norms;
    }
  }
}
