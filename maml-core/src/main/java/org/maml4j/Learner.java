package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Gradients;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/**
 * A network with its own copy of the weights, which remembers how they were adapted.
 *
 * <pre>{@code
 * try (Learner learner = maml.clone()) {
 *   learner.adapt(crossEntropy(learner.forward(task.supportX()), task.supportY()));
 *   NDArray error = crossEntropy(learner.forward(task.queryX()), task.queryY());
 *   outer.add(learner.metaGradient(error));
 * }
 * }</pre>
 *
 * <p>A learner owns every tensor that it returns, and all that is computed from those. Closing it
 * frees them. Use one learner on one thread at a time.
 */
public final class Learner implements AutoCloseable {
  private static final int LONGEST_CHAIN = 16;

  private final Network network;
  private final Adaptation adaptation;
  private final Context context;
  private final NDManager manager;
  private final DataType type;
  private final List<String> adapted;

  /** The meta-parameters, at which the graph starts. Frozen ones are not among them. */
  private final Parameters origin;

  /** Owns the current weights, optimizer state and activations; each step replaces it. */
  private NDManager scratch;

  private Parameters weights;
  private final Map<String, NDList> slots = new HashMap<>();
  private int steps;
  private int passes;

  private Learner(
      Network network,
      Adaptation adaptation,
      Context context,
      Parameters origin,
      Parameters weights) {
    NDArray any = weights.tensors().get(0);
    this.network = network;
    this.adaptation = adaptation;
    this.context = context;
    this.adapted = adaptation.adapted(network, weights.names());
    this.type = any.getDataType();
    this.manager = Torch.newManager(any.getDevice());
    this.scratch = manager.newSubManager();
    this.origin = Parameters.of(origin.names(), Tensors.share(manager, origin.tensors()));
    this.weights = Parameters.of(weights.names(), Autograd.branches(scratch, weights.tensors()));
  }

  /**
   * Starts from the given meta-parameters, which it never changes. Most code calls {@link
   * Maml#clone}.
   */
  public static Learner of(
      Network network, Parameters parameters, Adaptation adaptation, Context context) {
    List<String> learned = new ArrayList<>(parameters.names());
    learned.removeAll(network.frozen());
    try (NDManager handles = Torch.newManager(parameters.tensors().get(0).getDevice())) {
      NDList leaves = Autograd.leaves(handles, parameters.select(learned).tensors());
      Parameters origin = Parameters.of(learned, leaves);
      return new Learner(network, adaptation, context, origin, parameters.with(origin));
    }
  }

  /**
   * Returns a learner that goes on from here and is closed separately. Its meta-gradient reaches
   * back through the steps that this one has taken.
   */
  @Override
  public Learner clone() {
    requireOpen();
    Learner copy = new Learner(network, adaptation, context, origin, weights);
    slots.forEach((name, state) -> copy.slots.put(name, Tensors.share(copy.scratch, state)));
    copy.steps = steps;
    copy.passes = passes;
    return copy;
  }

  /** Copies an array into a tensor of the weights' precision, for use in a loss of your own. */
  public NDArray tensor(PlainArray array) {
    requireOpen();
    return Tensors.upload(manager, array, type);
  }

  /** Runs the network at the current weights, normalising with the batch's own statistics. */
  public NDArray forward(PlainArray x) {
    return Tensors.share(manager, network.forward(weights, input(x), nextPass(0)));
  }

  /** Runs the network on a tensor, through which gradients can flow too. */
  public NDArray forward(NDArray x) {
    requireOpen();
    NDArray input = Tensors.share(scratch, x);
    input = input.getDataType().isFloating() ? input.toType(type, false) : input;
    return Tensors.share(manager, network.forward(weights, input, nextPass(0)));
  }

  /**
   * Runs the network inductively: with the statistics of the support set at the current weights, so
   * that no query's output depends on the other queries.
   */
  public NDArray forward(PlainArray queryX, PlainArray supportX) {
    if (supportX.shape().isScalar() || supportX.shape().head() == 0) {
      throw new InputException(
          "The support set has no example, so it has no statistics. Give it one or more.");
    }
    if (queryX.shape().isScalar() || !queryX.shape().slice(1).equals(supportX.shape().slice(1))) {
      throw new InputException(
          "The queries have the shape %s but the support set %s. Give examples of one size."
              .formatted(queryX.shape(), supportX.shape()));
    }
    long rows = supportX.shape().head();
    NDArray both = network.forward(weights, input(supportX).concat(input(queryX)), nextPass(rows));
    return Tensors.share(manager, both.split(new long[] {rows}).get(1));
  }

  private NDArray input(PlainArray x) {
    requireOpen();
    // Integers other than pixels are indices, such as tokens.
    return Tensors.upload(scratch, x, x.type() == DataType.INT64 ? DataType.INT64 : type);
  }

  private Context nextPass(long supportRows) {
    Torch.recordGradients();
    return context.forPass(passes++, steps, supportRows);
  }

  /** Takes one inner step down the gradient of any differentiable scalar. */
  public void adapt(NDArray loss) {
    requireOpen();
    if (adapted.isEmpty()) {
      throw new InputException("Every parameter is frozen or excluded, so none can adapt.");
    }
    Graph graph = adaptation.isSecondOrder() ? Graph.EXTEND : Graph.FREE;
    Gradients gradients = Autograd.of(scratch, loss, weights.select(adapted).tensors(), graph);
    List<String> unused = gradients.unused().stream().map(adapted::get).toList();
    if (!unused.isEmpty() && !adaptation.allowsUnused()) {
      throw new InputException(
          "The loss does not depend on %s. Freeze them, or adapt with Adaptation.allowUnused()."
              .formatted(String.join(", ", unused)));
    }
    Optimizer optimizer = adaptation.optimizer();
    Map<String, NDArray> moved = new HashMap<>();
    for (int i = 0; i < adapted.size(); i++) {
      String name = adapted.get(i);
      if (!unused.contains(name)) {
        NDArray weight = weights.get(name);
        NDList state = slots.computeIfAbsent(name, n -> optimizer.init(weight));
        NDList result = optimizer.update(weight, gradients.values().get(i), state, steps + 1L);
        moved.put(name, result.head());
        slots.put(name, result.subNDList(1));
      }
    }
    advance(shorten(weights.with(Parameters.of(moved))));
  }

  /**
   * Plain first-order steps pass a meta-gradient on unchanged, so now and then their chain is cut
   * out of the graph. Its nodes are small, but they keep the allocator from reusing large blocks.
   */
  private Parameters shorten(Parameters next) {
    Optimizer optimizer = adaptation.optimizer();
    if ((steps + 1) % LONGEST_CHAIN != 0
        || adaptation.isSecondOrder()
        || !optimizer.equals(Sgd.of(optimizer.rate()))) {
      return next;
    }
    List<NDArray> roots = origin.select(adapted).tensors();
    return next.with(
        Parameters.of(adapted, Autograd.graft(scratch, next.select(adapted).tensors(), roots)));
  }

  /**
   * Makes these the current weights, and frees all of the last step that the graph does not need.
   */
  private void advance(Parameters next) {
    NDManager kept = manager.newSubManager();
    weights = Parameters.of(next.names(), Tensors.share(kept, next.tensors()));
    slots.replaceAll((name, state) -> state.isEmpty() ? state : Tensors.share(kept, state));
    scratch.close();
    scratch = kept;
    steps++;
    passes = 0;
  }

  /** Returns the current weights. A loss may use them, as a penalty does. */
  public Parameters parameters() {
    requireOpen();
    Torch.recordGradients();
    return Parameters.of(weights.names(), Tensors.share(manager, weights.tensors()));
  }

  /**
   * Returns the gradient of a loss with respect to the meta-parameters that are not frozen, through
   * every {@link #adapt} so far.
   */
  public Parameters metaGradient(NDArray loss) {
    requireOpen();
    Gradients gradients = Autograd.of(manager, loss, origin.tensors(), Graph.KEEP);
    if (gradients.unused().size() == origin.names().size()) {
      throw new InputException(
          "This loss does not depend on this learner's parameters. Ask the learner whose forward()"
              + " it was computed from.");
    }
    return Parameters.of(origin.names(), gradients.values());
  }

  private void requireOpen() {
    if (!manager.isOpen()) {
      throw new IllegalStateException("This learner is closed. Clone a new one for each task.");
    }
  }

  /** Frees every tensor that this learner made. */
  @Override
  public void close() {
    manager.close();
  }
}
