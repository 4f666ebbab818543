package org.maml4j.models.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/**
 * A learned weight for each feature, for inputs that already mean much, such as words or
 * embeddings.
 */
public final class Weighted {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("weighted", run -> of(run.input(), run.outputs()))
          .with(Trait.DENSE)
          .prefer("fast-lr", 10.0)
          .prefer("meta-lr", 0.002);

  private static final String WEIGHT = "features.weight";

  private Weighted() {}

  /** Each feature times its weight, scaled to one length; then a dense head of zeros. */
  public static Network of(Shape input, int outputs) {
    int size = SharedParts.size(input);
    Layer head = SharedParts.head(size, outputs).withInitializer(Initializer.constant(0));
    return new UnitFeatures(
        new Scaled(Layers.network(input, List.of(Layers.flatten()), head), size), 3);
  }

  private record Scaled(Network linear, int size) implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      Map<String, PlainArray> weights = new LinkedHashMap<>();
      weights.put(WEIGHT, PlainArray.filled(1, new Shape(size)));
      weights.putAll(linear.init(seed));
      return weights;
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return linear.body(parameters, x, context).mul(parameters.get(WEIGHT));
    }

    @Override
    public NDArray head(Parameters parameters, NDArray features, Context context) {
      return linear.head(parameters, features, context);
    }
  }
}
