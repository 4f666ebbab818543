package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/**
 * The meta-parameters: those that are learned as one vector, and frozen ones beside it. An update
 * replaces the vector, so views that were taken earlier keep their values.
 */
public final class Weights implements AutoCloseable {
  private static final Script SCRIPT =
      Script.of(
          """
          def part(packed: Tensor, start: int, length: int) -> Tensor:
            return packed.narrow(0, start, length)

          def blend(means: Tensor, sums: Tensor, tasks: int, share: float) -> Tensor:
            return torch.lerp(means, sums / tasks, share)
          """);

  private final Map<String, Shape> shapes;
  private final Layout learned;
  private final Layout averaged;
  private final DataType type;
  private final NDManager manager;
  private final Map<String, NDArray> fixed = new LinkedHashMap<>();
  private NDArray vector;

  /** Views of the vector, at which the graphs of all learners start. Empty until one asks. */
  private NDList roots = new NDList();

  /** Uploads the initial values. */
  public Weights(Map<String, PlainArray> values, Set<String> frozen, DataType type, Device device) {
    this(values, frozen, Set.of(), type, device);
  }

  /** Uploads the initial values, of which some frozen ones are running means. */
  public Weights(
      Map<String, PlainArray> values,
      Set<String> frozen,
      Set<String> means,
      DataType type,
      Device device) {
    if (type != DataType.FLOAT32 && type != DataType.FLOAT64) {
      throw new InputException("Weights must be float32 or float64, not " + type + ".");
    }
    shapes = Layout.shapesOf(values);
    Map<String, Shape> running = new LinkedHashMap<>(shapes);
    running.keySet().retainAll(means);
    this.learned = new Layout(learned(shapes, frozen));
    this.averaged = new Layout(running);
    this.type = type;
    this.manager = Torch.newManager(device);
    this.vector = upload(values);
  }

  /** Returns the shapes of the parameters that are not frozen, of which there must be one. */
  public static Map<String, Shape> learned(Map<String, Shape> shapes, Set<String> frozen) {
    Map<String, Shape> free = new LinkedHashMap<>(shapes);
    free.keySet().removeAll(frozen);
    if (free.isEmpty()) {
      throw new InputException(
          "The network has no parameter that is not frozen, so it cannot learn.");
    }
    return free;
  }

  private NDArray upload(Map<String, PlainArray> values) {
    fixed.values().forEach(NDArray::close);
    values.forEach(
        (name, value) -> {
          if (!learned.names().contains(name)) {
            fixed.put(name, Tensors.upload(manager, value, type));
          }
        });
    return learned.upload(manager, values, type);
  }

  /** Replaces every value, or names each one that is missing, unknown or misshapen. */
  public synchronized void load(Map<String, PlainArray> values) {
    requireOpen();
    Layout.requireSame("weights", shapes, Layout.shapesOf(values));
    NDArray old = vector;
    vector = upload(values);
    old.close();
    forgetRoots();
  }

  /** Returns where the weights live. */
  public Device device() {
    return manager.getDevice();
  }

  /**
   * Returns the current values as tensors of the given owner. They are copied only to another
   * device.
   */
  public synchronized Parameters view(NDManager owner) {
    requireOpen();
    return withFixed(owner, learned.split(owner, Tensors.place(owner, vector)));
  }

  /**
   * Returns the current values on their own device. Until they change, the learned ones are the
   * same nodes of every graph, so a gradient by them gathers from all who use them.
   */
  public synchronized Parameters roots(NDManager owner) {
    requireOpen();
    if (roots.isEmpty()) {
      roots = Autograd.roots(manager, learned.split(owner, vector).tensors());
      NDScope.unregister(roots); // They outlive any scope of the caller's.
    }
    return withFixed(owner, Parameters.of(learned.names(), Tensors.share(owner, roots)));
  }

  private Parameters withFixed(NDManager owner, Parameters free) {
    if (fixed.isEmpty()) {
      return free;
    }
    return free.with(
            Parameters.of(
                fixed.keySet(),
                fixed.values().stream().map(value -> Tensors.place(owner, value)).toList()))
        .select(shapes.keySet());
  }

  /** Copies the current values to the Java heap. */
  public Map<String, PlainArray> toPlain() {
    requireOpen();
    try (NDManager views = manager.newSubManager()) {
      return view(views).toPlain();
    }
  }

  /** Requires a gradient of each learned parameter's shape. Those of frozen ones may come too. */
  public void requireFit(Parameters gradient) {
    Map<String, Shape> found = new LinkedHashMap<>();
    for (String name : gradient.names()) {
      if (learned.names().contains(name) || !shapes.containsKey(name)) {
        found.put(name, Tensors.requireOpen("The meta-gradient", gradient.get(name)).getShape());
      }
    }
    Layout.requireSame("meta-gradient's tensors", learned.shapes(), found);
  }

  /** Copies a gradient into the form of the learned vector, leaving out frozen parameters. */
  public NDArray flatten(NDManager owner, Parameters gradient) {
    return learned.join(owner, gradient);
  }

  /** Copies a micro-batch's sums into one vector: the gradient, then what it observed. */
  public NDArray pack(NDManager owner, Parameters sums) {
    if (averaged.names().isEmpty()) {
      return flatten(owner, sums);
    }
    try (NDArray gradient = flatten(owner, sums);
        NDArray observed = averaged.join(owner, sums)) {
      return gradient.concat(observed);
    }
  }

  /** Returns the gradient within what {@link #pack} made. */
  public NDArray gradientIn(NDManager owner, NDArray packed) {
    return SCRIPT.call(owner, "part", packed, 0, learned.size()).head();
  }

  /** Moves each running mean a share of the way to the mean of what this many tasks observed. */
  public synchronized void blend(NDArray packed, int tasks, double share) {
    if (averaged.names().isEmpty()) {
      return;
    }
    try (NDManager step = manager.newSubManager()) {
      NDArray sums = SCRIPT.call(step, "part", packed, learned.size(), averaged.size()).head();
      NDArray means = averaged.join(step, Parameters.of(fixed));
      Parameters next =
          averaged.split(manager, SCRIPT.call(step, "blend", means, sums, tasks, share).head());
      for (String name : averaged.names()) {
        Objects.requireNonNull(fixed.put(name, next.get(name))).close();
      }
    }
  }

  /** Returns where each learned parameter lies in the vector. */
  public Layout layout() {
    return learned;
  }

  /** Returns the precision. */
  public DataType type() {
    return type;
  }

  /** Returns a handle on the learned vector. */
  public synchronized NDArray vector(NDManager owner) {
    requireOpen();
    return Tensors.share(owner, vector);
  }

  /** Puts another vector in its place. */
  public synchronized void replace(NDArray next) {
    vector.close();
    vector = Tensors.share(manager, next);
    forgetRoots();
  }

  private void forgetRoots() {
    roots.close();
    roots = new NDList();
  }

  private void requireOpen() {
    if (!manager.isOpen()) {
      throw new IllegalStateException("This meta-model is closed.");
    }
  }

  @Override
  public synchronized void close() {
    manager.close();
  }
}
