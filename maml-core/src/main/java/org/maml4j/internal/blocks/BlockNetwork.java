package org.maml4j.internal.blocks;

import ai.djl.Device;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.SymbolBlock;
import ai.djl.nn.core.Linear;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.GlobalGenerator;
import org.maml4j.internal.torch.GradientMode;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** DJL blocks as a network. */
public final class BlockNetwork implements Network {
  private static final int TRIAL_EXAMPLES = 2;
  private static final Script SCRIPT =
      Script.of(
          """
          def copy(x: Tensor) -> Tensor:
            return torch.clone(x)
          """);

  private final Shape input;
  private final BlockWeights inventory;
  private final Stage body;
  private final Stage head;
  private final List<String> norms;
  private final List<String> warnings;

  private BlockNetwork(List<Part> body, List<Part> head, NDArray sample) {
    this.input = sample.getShape().slice(1);
    this.inventory = new BlockWeights(Stream.concat(body.stream(), head.stream()).toList());
    NDManager manager = sample.getManager();
    Map<String, PlainArray> values = inventory.init(0);
    List<NDArray> tensors =
        values.values().stream().map(v -> Tensors.upload(manager, v, DataType.FLOAT32)).toList();
    Parameters weights = Parameters.of(values.keySet(), tensors);
    List<String> learned = values.keySet().stream().filter(n -> !frozen().contains(n)).toList();
    if (!learned.isEmpty()) {
      NDList leaves = Autograd.leaves(manager, weights.select(learned).tensors());
      weights = weights.with(Parameters.of(learned, leaves));
    }
    BlockCall trial = new BlockCall(manager, weights, Context.testing(), TRIAL_EXAMPLES);
    Translator translator = new Translator(inventory, trial);
    this.body = translator.chain(body, new NDList(sample));
    NDList features = single(this.body.forward(trial, new NDList(sample)));
    this.head = translator.chain(head, features);
    single(this.head.forward(trial, features));
    this.norms = translator.norms();
    this.warnings = translator.warnings();
  }

  /** Takes the last block of a sequence for the head, if it is a {@code Linear}. */
  public static Network of(Block block, Shape input) {
    Part whole = new Part("body", block);
    List<Part> parts = whole.children();
    int last = parts.size() - 1;
    if (BlockClasses.computesAs(SequentialBlock.class, block)
        && !((SequentialBlock) block).isReturnIntermediate()
        && last >= 0
        && parts.get(last).block() instanceof Linear head) {
      return of(List.of(block), parts.subList(0, last), List.of(new Part("head", head)), input);
    }
    return of(List.of(block), List.of(whole), List.of(), input);
  }

  /** Joins a body and a head. */
  public static Network of(Block body, Block head, Shape input) {
    List<Block> blocks = List.of(body, head);
    return of(blocks, List.of(new Part("body", body)), List.of(new Part("head", head)), input);
  }

  private static Network of(List<Block> blocks, List<Part> body, List<Part> head, Shape input) {
    Stream.concat(body.stream(), head.stream())
        .flatMap(Part::tree)
        .forEach(BlockNetwork::requireLayers);
    Shape batch = new Shape(TRIAL_EXAMPLES).addAll(input);
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      GradientMode.recordWhileOpen(manager);
      return GlobalGenerator.seeded(
          0,
          () -> {
            initialise(blocks, batch);
            return tried(body, head, manager.zeros(batch));
          });
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new InputException(
          ("The block cannot run on examples of the shape %s: %s. Give the shape of one example,"
                  + " without the batch's axis.")
              .formatted(input, reason(e)),
          e);
    }
  }

  private static void requireLayers(Part part) {
    if (part.block() instanceof SymbolBlock) {
      throw new InputException(
          ("The block %s is a compiled model, which runs only with its own weights. Build it from"
                  + " DJL's layers.")
              .formatted(part));
    }
  }

  private static void initialise(List<Block> blocks, Shape batch) {
    Block first = blocks.get(0);
    Placeholders.fill(first, batch);
    for (Block head : blocks.subList(1, blocks.size())) {
      Placeholders.fill(head, first.getOutputShapes(new Shape[] {batch}));
    }
  }

  /** Tries the blocks on real numbers, or else on indices, such as tokens. */
  private static Network tried(List<Part> body, List<Part> head, NDArray x) {
    try {
      return new BlockNetwork(body, head, x);
    } catch (EngineException onReals) {
      try {
        return new BlockNetwork(body, head, x.toType(DataType.INT64, false));
      } catch (EngineException onIndices) {
        onReals.addSuppressed(onIndices);
        throw onReals;
      }
    }
  }

  private static NDList single(NDList outputs) {
    if (outputs.size() != 1) {
      throw new InputException(
          "A body or a head must return one array, but this one returns %d. Add a block that picks one."
              .formatted(outputs.size()));
    }
    return outputs;
  }

  /** Returns the last line of a message, which is where libtorch gives the cause. */
  private static String reason(RuntimeException e) {
    return String.valueOf(e.getMessage()).strip().replaceAll("(?s).*\\n|\\.$", "");
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    return inventory.init(seed);
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return run(body, parameters, x, context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return run(head, parameters, features, context);
  }

  private NDArray run(Stage stage, Parameters parameters, NDArray x, Context context) {
    if (x.getShape().isScalar() || x.getShape().head() == 0) {
      throw new InputException(
          "This network takes one or more examples, but got a batch of %s."
              .formatted(x.getShape()));
    }
    try (NDManager scope = x.getManager().newSubManager()) {
      BlockCall pass = new BlockCall(scope, parameters, context, x.getShape().head());
      // A block may write into its input.
      NDList outputs = stage.forward(pass, SCRIPT.call(scope, "copy", x));
      return Tensors.share(x.getManager(), single(outputs).head());
    } catch (EngineException e) {
      throw new InputException(
          ("The block cannot run on a %s batch of %s: %s. It was built for examples of the shape"
                  + " %s, and must make its own arrays in its input's type.")
              .formatted(x.getDataType(), x.getShape(), reason(e), input),
          e);
    }
  }

  @Override
  public Set<String> frozen() {
    return inventory.frozen();
  }

  @Override
  public List<String> norms() {
    return norms;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }
}
