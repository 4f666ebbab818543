package org.maml4j.internal.blocks;

import ai.djl.Device;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.GlobalGenerator;
import org.maml4j.internal.torch.GradientMode;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** DJL blocks as a network. */
public final class BlockNetwork implements Network {
  private static final int TRIAL_EXAMPLES = 2;

  /** What a network is made from. */
  private record Source(
      List<Part> body, List<Part> head, Shape input, BlockWeights inventory, Set<String> frozen) {}

  private final Source source;
  private final Stage body;
  private final Stage head;
  private final List<String> norms;
  private final List<Part> boundToBatch;
  private final List<String> warnings;

  private BlockNetwork(Source source, NDArray sample) {
    this.source = source;
    BlockWeights inventory = source.inventory();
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
    Translator translator =
        new Translator(
            inventory,
            new StoredStatistics(both(source.body(), source.head()), inventory, frozen()),
            trial);
    this.body = translator.chain(source.body(), new NDList(sample));
    NDList features = single(this.body.forward(trial, new NDList(sample)));
    Stage last = translator.chain(source.head(), features);
    // As a built-in network's, the head is too small for the tape.
    this.head = last instanceof LayeredStage layered ? layered.blocks() : last;
    single(this.head.forward(trial, features));
    this.norms = translator.norms();
    this.boundToBatch = translator.boundToBatch();
    this.warnings =
        Stream.concat(translator.warnings().stream(), unseeded(values, inventory.init(0))).toList();
  }

  private static Stream<String> unseeded(
      Map<String, PlainArray> once, Map<String, PlainArray> again) {
    return once.keySet().stream()
        .filter(name -> !Objects.equals(once.get(name), again.get(name)))
        .limit(1)
        .map(
            name ->
                "The initializer of %s does not follow the seed, so results will not repeat. Draw with NDManager's randomNormal or randomUniform."
                    .formatted(name));
  }

  private static List<Part> both(List<Part> body, List<Part> head) {
    return Stream.concat(body.stream(), head.stream()).toList();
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
      return of(List.of(whole), parts.subList(0, last), List.of(new Part("head", head)), input);
    }
    return of(List.of(whole), List.of(whole), List.of(), input);
  }

  /** Joins a body and a head. */
  public static Network of(Block body, Block head, Shape input) {
    List<Part> roots = List.of(new Part("body", body), new Part("head", head));
    return of(roots, roots.subList(0, 1), roots.subList(1, 2), input);
  }

  private static Network of(List<Part> roots, List<Part> body, List<Part> head, Shape input) {
    both(body, head).stream().flatMap(Part::tree).forEach(BlockNetwork::requireLayers);
    return build(
        input,
        () -> {
          initialise(roots, new Shape(TRIAL_EXAMPLES).addAll(input));
          BlockWeights inventory = new BlockWeights(both(body, head));
          return new Source(body, head, input, inventory, inventory.frozen());
        });
  }

  private static Network build(Shape input, Supplier<Source> source) {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      GradientMode.recordWhileOpen(manager);
      NDArray blank = manager.zeros(new Shape(TRIAL_EXAMPLES).addAll(input));
      return GlobalGenerator.seeded(0, () -> tried(source.get(), blank));
    } catch (BlockFailure e) {
      throw e.inTrial(input);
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

  private static void initialise(List<Part> roots, Shape... batch) {
    Part first = roots.get(0);
    Placeholders.fill(first, batch);
    for (Part head : roots.subList(1, roots.size())) {
      Placeholders.fill(head, outputShapes(first, batch));
    }
  }

  private static Shape[] outputShapes(Part part, Shape[] inputs) {
    try {
      return part.block().getOutputShapes(inputs);
    } catch (RuntimeException e) {
      throw new BlockFailure(part, inputs, e);
    }
  }

  /** Tries the blocks on real numbers, or else on indices, such as tokens. */
  private static Network tried(Source source, NDArray x) {
    try {
      return new BlockNetwork(source, x);
    } catch (BlockFailure onReals) {
      try {
        return new BlockNetwork(source, x.toType(DataType.INT64, false));
      } catch (BlockFailure onIndices) {
        throw onReals.wantsIndices() ? onIndices : onReals;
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

  @Override
  public Map<String, PlainArray> init(long seed) {
    return source.inventory().init(seed);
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
      NDList outputs = stage.forward(pass, new NDList(Tensors.copy(scope, x)));
      return Tensors.share(x.getManager(), single(outputs).head());
    } catch (BlockFailure e) {
      throw e.on(x, source.input());
    }
  }

  @Override
  public Set<String> frozen() {
    return source.frozen();
  }

  /** Builds the stages anew, since a norm that becomes frozen keeps its stored statistics. */
  @Override
  public Network freeze(String... patterns) {
    Set<String> frozen = Network.super.freeze(patterns).frozen();
    return build(
        source.input(),
        () -> new Source(source.body(), source.head(), source.input(), source.inventory(), frozen));
  }

  /** Names a block that can use no other statistics than each batch's own, if there is one. */
  public Optional<String> boundToBatch(boolean withHead) {
    return boundToBatch.stream()
        .filter(part -> withHead || part.path().startsWith("body"))
        .map(Part::toString)
        .findFirst();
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
