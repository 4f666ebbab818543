package org.maml4j.internal.blocks;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.training.initializer.Initializer;
import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Torch;

/**
 * A block learns its shapes only by being initialised, and must stay so to run. This gives it
 * arrays, and remembers them, so that they are never taken for pretrained weights.
 */
final class Placeholders {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Map<Parameter, Integer> HASHES =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** A manager closes once no block or parameter that holds its lease is left. */
  private static final Map<Object, Object> LEASES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Placeholders() {}

  /** An initializer that notes what it made. */
  private record Noting(Parameter parameter, Initializer original) implements Initializer {
    @Override
    public NDArray initialize(NDManager manager, Shape shape, DataType type) {
      NDArray array = original.initialize(manager, shape, type);
      HASHES.put(parameter, PlainArray.of(array).hashCode());
      return array;
    }
  }

  /** Initialises the parameters that have no array. */
  static void fill(Part root, Shape... inputs) {
    Block block = root.block();
    if (block.isInitialized()) {
      return;
    }
    root.tree().map(Part::block).forEach(MissingLayers::prepare);
    List<Parameter> empty =
        block.getParameters().values().stream().distinct().filter(p -> !p.isInitialized()).toList();
    empty.stream()
        .filter(parameter -> parameter.getInitializer() != null)
        .forEach(p -> p.setInitializer(new Noting(p, p.getInitializer())));
    NDManager manager = Torch.newManager(Device.cpu());
    Object lease = new Object();
    CLEANER.register(lease, manager::close);
    empty.forEach(parameter -> LEASES.put(parameter, lease));
    // A block may also keep arrays that are no parameters.
    root.tree()
        .filter(part -> !part.block().isInitialized())
        .forEach(part -> LEASES.put(part.block(), lease));
    try {
      block.initialize(manager, DataType.FLOAT32, inputs);
    } catch (RuntimeException e) {
      throw located(root, manager, inputs, e);
    } finally {
      for (Parameter parameter : empty) {
        if (parameter.getInitializer() instanceof Noting noting) {
          parameter.setInitializer(noting.original());
        }
      }
    }
  }

  /** DJL does not say in which layer it failed, so this takes a container's children one by one. */
  private static BlockFailure located(
      Part part, NDManager manager, Shape[] inputs, RuntimeException failure) {
    boolean sequence = BlockClasses.computesAs(SequentialBlock.class, part.block());
    if (sequence || BlockClasses.computesAs(ParallelBlock.class, part.block())) {
      Shape[] shapes = inputs;
      for (Part child : part.children()) {
        try {
          child.block().initialize(manager, DataType.FLOAT32, shapes);
          shapes = sequence ? child.block().getOutputShapes(shapes) : inputs;
        } catch (RuntimeException e) {
          return located(child, manager, shapes, e);
        }
      }
    }
    return new BlockFailure(part, inputs, failure);
  }

  /** Tells whether a parameter's value is still what its initializer made in {@link #fill}. */
  static boolean holds(Parameter parameter, PlainArray value) {
    return Objects.equals(HASHES.get(parameter), value.hashCode());
  }
}
