package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.HashMap;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Meta-Curvature (Park and Oliva, 2019): each inner gradient {@code [out, in, filter]} is
 * multiplied along each axis by a learned matrix, which starts as the identity. A vector gets a
 * learned factor for each element.
 */
public record MetaCurvature() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("meta-curvature", run -> new MetaCurvature())
          .with(Trait.INNER_STEPS)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Map<String, PlainArray> curvature = new HashMap<>();
    setup
        .adapted()
        .forEach(
            (name, weight) -> {
              Shape shape = weight.shape();
              if (shape.dimension() < 2) {
                curvature.put("scale/" + name, PlainArray.filled(1, shape));
              } else {
                curvature.put("out/" + name, identity(shape.get(0)));
                curvature.put("in/" + name, identity(shape.get(1)));
              }
              if (shape.dimension() > 2) {
                curvature.put("filter/" + name, identity(shape.slice(2).size()));
              }
            });
    return curvature;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    double rate = episode.adaptation().optimizer().rate();
    Learner learner = episode.learner();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(
          episode.supportLoss(learner),
          (name, weight, gradient) -> weight.sub(curved(episode, name, gradient).mul(rate)));
    }
    return episode.model(learner);
  }

  private static NDArray curved(Episode episode, String name, NDArray gradient) {
    Shape shape = gradient.getShape();
    if (shape.dimension() < 2) {
      return gradient.mul(episode.state("scale/" + name));
    }
    NDArray g = along(gradient, episode.state("out/" + name));
    g = along(g, episode.state("in/" + name));
    g = shape.dimension() > 2 ? along(g, episode.state("filter/" + name)) : g;
    return g.reshape(shape);
  }

  /** Multiplies along the first axis, and makes it the last. */
  private static NDArray along(NDArray g, NDArray matrix) {
    return g.reshape(matrix.getShape().head(), -1).transpose().matMul(matrix);
  }

  private static PlainArray identity(long size) {
    float[] values = new float[Math.toIntExact(size * size)];
    for (int i = 0; i < values.length; i += (int) size + 1) {
      values[i] = 1;
    }
    return PlainArray.of(values, size, size);
  }
}
