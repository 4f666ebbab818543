package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.InductivePass;
import org.maml4j.internal.tape.Recorder;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.GradientMode;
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
 * frees them. Its thread records gradients until then. Use one learner on one thread at a time.
 *
 * <p>Where it can, it runs the network on maml4j's own kernels, which DJL's {@code
 * GradientCollector} cannot see. Open a collector before the pass, or use {@link
 * Adaptation#autograd}. Otherwise its {@code backward} fails with "derivative for
 * aten::floor_divide is not implemented".
 */
public final class Learner implements AutoCloseable {
  private static final int LONGEST_CHAIN = 16;

  private final Network network;
  private final Adaptation adaptation;
  private final Context context;
  private final NDManager manager;
  private final DataType type;
  private final Set<String> frozen;
  private final List<String> adapted;

  /** The meta-parameters, at which the graph starts. Frozen ones are not among them. */
  private final Parameters origin;

  /** Owns the current weights, optimizer state and activations; each step replaces it. */
  private NDManager scratch;

  private Parameters weights;
  private InnerState state = new InnerState();

  /** These two know only of the current step. */
  private Recorder recorder = new Recorder();

  private ThirdDerivatives thirds = new ThirdDerivatives();

  /** When each weight that adapts was made. No earlier pass on the tape can depend on it. */
  private final Map<String, Long> made = new HashMap<>();

  private int steps;
  private int passes;

  /** The steps before this adaptation's first, which its optimizer does not count. */
  private int earlierSteps;

  /** Whether only the optimizer's steps down a loss lie between the origin and the weights. */
  private boolean plain = true;

  /** An inner step of your own, in place of the optimizer's. */
  @FunctionalInterface
  public interface Rule {
    /** Returns a parameter's next value. Meta-gradients flow through how it was computed. */
    NDArray next(String name, NDArray weight, NDArray gradient);
  }

  private Learner(
      @Nullable Learner owner,
      Network network,
      Set<String> frozen,
      Adaptation adaptation,
      Context context,
      Parameters origin,
      Parameters weights) {
    NDArray any = weights.tensors().get(0);
    this.network = network;
    this.adaptation = adaptation;
    this.context = context;
    this.frozen = new HashSet<>(frozen);
    this.frozen.addAll(network.frozen());
    this.adapted = adaptation.adapted(network, weights.names());
    this.adapted.removeAll(frozen);
    adapted.forEach(name -> made.put(name, Tape.now()));
    this.type = any.getDataType();
    this.manager =
        owner == null ? Torch.newManager(any.getDevice()) : owner.manager.newSubManager();
    this.scratch = manager.newSubManager();
    GradientMode.recordWhileOpen(manager);
    this.origin =
        Parameters.of(origin.names(), Tensors.share(manager, origin.tensors()))
            .markedAs(origin.model());
    this.weights = Parameters.of(weights.names(), Autograd.branches(scratch, weights.tensors()));
  }

  /**
   * Starts from the given meta-parameters, which it never changes. Those that have a history keep
   * it. Learners of one {@code Parameters} that are open together can sum their losses, as clones
   * can. Most code calls {@link Maml#clone}.
   */
  public static Learner of(
      Network network, Parameters parameters, Adaptation adaptation, Context context) {
    List<String> learned = new ArrayList<>(parameters.names());
    learned.removeAll(network.frozen());
    try (NDManager handles = Torch.newManager(parameters.tensors().get(0).getDevice())) {
      Parameters origin = Origins.hold(handles, parameters, learned);
      Learner learner =
          new Learner(
              null, network, Set.of(), adaptation, context, origin, parameters.with(origin));
      Origins.hold(learner.manager, parameters, learned);
      return learner;
    }
  }

  /**
   * Returns a learner that goes on from here and is closed separately. Its meta-gradient reaches
   * back through the steps that this one has taken.
   */
  @Override
  public Learner clone() {
    enter();
    Learner copy = new Learner(null, network, frozen, adaptation, context, origin, weights);
    copy.state = state.sharedWith(copy.scratch);
    copy.steps = steps;
    copy.passes = passes;
    copy.earlierSteps = earlierSteps;
    copy.plain = plain;
    return copy;
  }

  /**
   * Returns a learner that goes on from here with some weights replaced or added, and is closed
   * with this one at the latest. Its meta-gradient is by the same meta-parameters, and flows
   * through however those weights were computed. So an added constant can adapt, but is never
   * meta-learned.
   *
   * @param network this one's or another, of which {@code init} is never called. What is frozen
   *     here stays frozen
   * @param adaptation whose optimizer starts afresh
   */
  public Learner with(Network network, Parameters start, Adaptation adaptation) {
    enter();
    Parameters all = weights.with(asWeights(start));
    Learner next = new Learner(this, network, frozen, adaptation, context, origin, all);
    next.steps = steps;
    next.passes = passes;
    next.earlierSteps = steps;
    next.plain = false;
    return next;
  }

  private Parameters asWeights(Parameters values) {
    values.names().forEach(name -> Tensors.requireOpen(name, values.get(name)));
    NDList cast = Tensors.cast(scratch, values.tensors(), type);
    return Parameters.of(values.names(), Autograd.leaves(scratch, cast));
  }

  /** Returns the network that this learner runs. */
  public Network network() {
    return network;
  }

  /** Copies an array into a tensor of the weights' precision, for use in a loss of your own. */
  public NDArray tensor(PlainArray array) {
    enter();
    return Tensors.upload(manager, array, type);
  }

  /** Runs the network at the current weights, normalising with the batch's own statistics. */
  public NDArray forward(PlainArray x) {
    return Tensors.share(manager, network.forward(weights, input(x), recorded(nextPass())));
  }

  /** Runs the network on a tensor, through which gradients can flow too. */
  public NDArray forward(NDArray x) {
    return Tensors.share(manager, network.forward(weights, input(x), recorded(nextPass())));
  }

  /** Runs only the network's body, normalising with the batch's own statistics. */
  public NDArray features(PlainArray x) {
    return Tensors.share(manager, network.body(weights, input(x), recorded(nextPass())));
  }

  /** Runs only the network's head, on features that its body has made. */
  public NDArray head(NDArray features) {
    return Tensors.share(manager, network.head(weights, input(features), recorded(nextPass())));
  }

  /**
   * Runs the network inductively: with the statistics of the support set at the current weights, so
   * that no query's output depends on the other queries.
   */
  public NDArray forward(PlainArray queryX, PlainArray supportX) {
    InductivePass.requireFit(queryX.shape(), supportX.shape());
    NDArray both = input(supportX).concat(input(queryX));
    Context pass = nextPass();
    InductivePass inductive =
        new InductivePass(
            network,
            (x, normalizer) -> network.forward(weights, x, recorded(pass.with(normalizer))),
            pass.singleValues());
    return Tensors.share(
        manager, inductive.run(both, supportX.shape().head(), normalizer -> normalizer));
  }

  private NDArray input(PlainArray x) {
    enter();
    // Integers other than pixels are indices, such as tokens.
    return Tensors.upload(scratch, x, x.type() == DataType.INT64 ? DataType.INT64 : type);
  }

  private NDArray input(NDArray x) {
    enter();
    return Tensors.requireOpen("The input", x).getDataType().isFloating()
        ? Tensors.cast(scratch, List.of(x), type).head()
        : Tensors.share(scratch, x);
  }

  private Context nextPass() {
    return context.forPass(passes++, steps);
  }

  private Context recorded(Context pass) {
    return adaptation.isAutograd() ? pass : recorder.over(pass);
  }

  /** Takes one inner step down the gradient of any differentiable scalar. */
  public void adapt(NDArray loss) {
    advance(shorten(optimized(gradient(scratch, loss, Graph.FREE))));
  }

  /** Takes one inner step by a rule of your own, which gets the loss's gradient. */
  public void adapt(NDArray loss, Rule rule) {
    Parameters moved =
        gradient(scratch, loss, Graph.FREE).map((name, g) -> rule.next(name, weights.get(name), g));
    requireShapes(
        moved, "The rule turned %s of the shape %s into %s. Keep each parameter's shape.");
    plain = false;
    advance(asWeights(moved));
  }

  /**
   * Returns the gradient that {@link #adapt} would step down: by the current weights that adapt,
   * less any that are allowed to be unused and are. It can be differentiated in turn, unless the
   * adaptation is first order. The loss can be used again.
   */
  public Parameters gradient(NDArray loss) {

    Parameters gradient = gradient(manager, loss, Graph.KEEP);
    if (!recorder.hasRecorded() && !network.norms().isEmpty()) {
      thirds.note(scratch, gradient);
    }
    return gradient;
  }

  private Parameters gradient(NDManager owner, NDArray loss, Graph ifFirstOrder) {
    enter();
    Graph graph = adaptation.isSecondOrder() ? Graph.EXTEND : ifFirstOrder;
    thirds.check(scratch, loss);
    return new LossGradient(origin, weights, adapted)
        .inner(
            owner,
            loss,
            graph,
            adaptation.allowsUnused(),
            made.values().stream().min(Long::compare).orElse(0L));
  }

  /**
   * Takes one inner step of the optimizer down what you have made of a {@link #gradient}, such as a
   * clipped one. Meta-gradients flow through how it was computed. Absent names do not move.
   */
  public void descend(Parameters gradient) {
    enter();
    for (String name : gradient.names()) {
      if (!adapted.contains(name)) {
        throw new InputException(
            "The gradient has %s, which does not adapt. Give only some of: %s."
                .formatted(name, String.join(", ", adapted)));
      }
    }
    requireShapes(gradient, "%s has the shape %s but its gradient %s. Give both one shape.");
    plain = false;
    NDList cast = Tensors.cast(scratch, gradient.tensors(), type);
    advance(optimized(Parameters.of(gradient.names(), cast)));
  }

  private void requireShapes(Parameters values, String message) {
    for (String name : values.names()) {
      if (!Tensors.requireOpen(name, values.get(name))
          .getShape()
          .equals(weights.get(name).getShape())) {
        throw new InputException(
            message.formatted(name, weights.get(name).getShape(), values.get(name).getShape()));
      }
    }
  }

  private Parameters optimized(Parameters gradient) {
    return state.step(adaptation.optimizer(), weights, gradient, steps - earlierSteps + 1L);
  }

  /**
   * Plain first-order steps pass a meta-gradient on unchanged, so now and then their chain is cut
   * out of the graph. Its nodes are small, but they keep the allocator from reusing large blocks.
   */
  private Parameters shorten(Parameters next) {
    Optimizer optimizer = adaptation.optimizer();
    if ((steps + 1) % LONGEST_CHAIN != 0
        || adaptation.isSecondOrder()
        || !plain
        || !optimizer.equals(Sgd.of(optimizer.rate()))) {
      return next;
    }
    List<NDArray> roots = origin.select(adapted).tensors();
    return Parameters.of(
        adapted, Autograd.graft(scratch, weights.with(next).select(adapted).tensors(), roots));
  }

  /** Replaces some weights, and frees all of the last step that the graph does not need. */
  private void advance(Parameters moved) {
    // The first step has no earlier ones for the tape to keep apart from.
    boolean cuts = recorder.hasRecorded() && adaptation.isSecondOrder() && steps > 0;
    Parameters next = weights.with(cuts ? state.cut(scratch, moved) : moved);
    moved.names().forEach(name -> made.put(name, Tape.now()));
    NDManager kept = manager.newSubManager();
    weights = Parameters.of(next.names(), Tensors.share(kept, next.tensors()));
    state = state.sharedWith(kept);
    scratch.close();
    scratch = kept;
    recorder = new Recorder();
    thirds = new ThirdDerivatives();
    steps++;
    passes = 0;
  }

  /** Returns how many inner steps led to the current weights. */
  public int steps() {
    return steps;
  }

  /** Returns the current weights. A loss may use them, as a penalty does. */
  public Parameters parameters() {
    enter();

    return Parameters.of(weights.names(), Tensors.share(manager, weights.tensors()));
  }

  /**
   * Returns the gradient of a loss with respect to the meta-parameters that are not frozen, through
   * every {@link #adapt} so far. The loss may be a sum over several clones of the same weights.
   */
  public Parameters metaGradient(NDArray loss) {
    enter();
    return new LossGradient(origin, weights, adapted).outer(manager, loss);
  }

  /**
   * Begins every call. The thread may be a new one, and must record the caller's operations too.
   */
  private void enter() {
    if (!manager.isOpen()) {
      throw new IllegalStateException("This learner is closed. Clone a new one for each task.");
    }
    GradientMode.recordWhileOpen(manager);
  }

  /** Frees every tensor that this learner made. */
  @Override
  public void close() {
    manager.close();
    Tape.tidy();
  }
}
