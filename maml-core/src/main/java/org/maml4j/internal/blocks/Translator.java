package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.norm.BatchNorm;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.torch.DjlMember;
import org.maml4j.internal.torch.Script;

/**
 * Turns blocks into stages. It looks into DJL's containers, so that batch norm and dropout in them
 * follow the context as a built-in network's do. Each stage is tried on sample inputs.
 */
final class Translator {
  private static final Script SCRIPT =
      Script.of(
          """
          def cut(inputs: List[Tensor], outputs: List[Tensor]) -> Tensor:
            xs = annotate(List[Tensor], [])
            for x in inputs:
              if x.requires_grad:
                xs.append(x)
            lost = len(xs) > 0
            for y in outputs:
              if lost and y.requires_grad:
                for g in torch.autograd.grad([y.sum()], xs, None, True, False, True):
                  lost = lost and g is None
            return torch.tensor(lost)
          """);

  private final BlockWeights inventory;
  private final StoredStatistics stored;
  private final BlockCall trial;
  private final List<Part> boundToBatch = new ArrayList<>();
  private final Set<String> norms = new LinkedHashSet<>();
  private final List<String> warnings = new ArrayList<>();

  Translator(BlockWeights inventory, StoredStatistics stored, BlockCall trial) {
    this.stored = stored;
    warnings.addAll(stored.warnings());
    this.inventory = inventory;
    this.trial = trial;
  }

  Stage chain(List<Part> parts, NDList inputs) {
    return LayeredStage.chain(inTurn(parts, inputs));
  }

  private List<Stage> inTurn(List<Part> parts, NDList inputs) {
    List<Stage> stages = new ArrayList<>();
    NDList current = inputs;
    for (Part part : parts) {
      Stage stage = translate(part, current);
      current = stage.forward(trial, current);
      stages.add(stage);
    }
    return stages;
  }

  private Stage translate(Part part, NDList sample) {
    Stage stage = BlockFailure.naming(part, sample, () -> stage(part, sample));
    UnaryOperator<Stage> naming =
        inner ->
            (pass, inputs) -> BlockFailure.naming(part, inputs, () -> inner.forward(pass, inputs));
    if (stage instanceof LayeredStage layered) {
      return layered.map(naming);
    } else if (sample.size() != 1 || sample.head().getShape().isScalar()) {
      return naming.apply(stage);
    }
    Shape example = sample.head().getShape().slice(1);
    return layer(part, stage, example)
        .<Stage>map(layer -> new LayeredStage(List.of(layer), example, naming.apply(stage)))
        .orElse(naming.apply(stage));
  }

  private Optional<Operation> layer(Part part, Stage stage, Shape example) {
    if (stage instanceof BatchNormStage norm) {
      return KnownBlocks.layer(norm, example);
    } else if (BlockClasses.computesAs(ai.djl.nn.norm.Dropout.class, part.block())) {
      return Optional.of(dropout(part));
    }
    return KnownBlocks.layer(part.block(), inventory, example);
  }

  private Stage stage(Part part, NDList inputs) {
    Block block = part.block();
    if (BlockClasses.computesAs(SequentialBlock.class, block)) {
      List<Stage> stages = inTurn(part.children(), inputs);
      return ((SequentialBlock) block).isReturnIntermediate()
          ? Stage.trace(stages)
          : LayeredStage.chain(stages);
    } else if (BlockClasses.computesAs(ParallelBlock.class, block)) {
      return checked(part, branches(part, inputs), inputs);
    } else if (BlockClasses.computesAs(BatchNorm.class, block)) {
      BatchNormStage norm = BatchNormStage.of(block, inventory, stored.keeps(part));
      norms.add(norm.name());
      return norm;
    } else if (BlockClasses.computesAs(ai.djl.nn.norm.Dropout.class, block)) {
      Dropout layer = dropout(part);
      return (pass, x) ->
          new NDList(layer.forward(pass.parameters(), x.singletonOrThrow(), pass.context()));
    } else if (Recurrence.computes(block)) {
      return new Recurrence(part, inventory);
    } else if (MissingLayers.includes(block)) {
      return MissingLayers.stage(block, inventory);
    }
    CustomBlockStage opaque = new CustomBlockStage(part, inventory, stored, trial, inputs);
    if (opaque.normalizes()) {
      boundToBatch.add(part);
    }
    warnings.addAll(opaque.warnings());
    return checked(part, opaque, inputs);
  }

  private Stage branches(Part part, NDList inputs) {
    Function<List<NDList>, NDList> join = DjlMember.PARALLEL_JOIN.read(part.block());
    return Stage.branches(
        part.children().stream().map(child -> translate(child, inputs)).toList(), join);
  }

  private static Dropout dropout(Part part) {
    float rate = DjlMember.DROPOUT_RATE.read(part.block());
    return new Dropout(part.path(), rate);
  }

  /** Warns of a stage through which no gradient reaches the parameters before it. */
  private Stage checked(Part part, Stage stage, NDList inputs) {
    NDList outputs = stage.forward(trial, inputs);
    if (SCRIPT.call(trial.manager(), "cut", inputs, outputs).head().getBoolean()) {
      warnings.add(
          ("The block %s passes no gradient back to its input. Unless you mean that, avoid"
                  + " duplicate() and NDArrays.concat of one array, which detach.")
              .formatted(part));
    }
    return stage;
  }

  List<String> norms() {
    return List.copyOf(norms);
  }

  /** Returns the blocks that can use no other statistics than each batch's own. */
  List<Part> boundToBatch() {
    return List.copyOf(boundToBatch);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }
}
