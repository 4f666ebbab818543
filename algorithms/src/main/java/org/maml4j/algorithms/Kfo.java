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
 * KFO (Arnold, Iqbal and Sha, 2021), as learn2learn's Kronecker transform has it: an inner gradient
 * G becomes RᵀR G CᵀC, with learned R and C that start as the identity. The step therefore always
 * goes down. A vector is one column, and a kernel is a matrix {@code [in, filter]} for each output.
 */
public record Kfo() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("kfo", run -> new Kfo())
          .with(Trait.INNER_STEPS)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Map<String, PlainArray> factors = new HashMap<>();
    setup
        .adapted()
        .forEach(
            (name, weight) -> {
              Shape shape = weight.shape();
              Shape matrix = shape.dimension() > 2 ? shape.slice(1) : shape.add(1);
              factors.put("rows/" + name, identity(matrix.head()));
              factors.put("columns/" + name, identity(matrix.size() / matrix.head()));
            });
    return factors;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    double rate = episode.adaptation().optimizer().rate();
    Learner learner = episode.learner();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(
          episode.supportLoss(learner),
          (name, weight, gradient) -> weight.sub(transformed(episode, name, gradient).mul(rate)));
    }
    return episode.model(learner);
  }

  private static NDArray transformed(Episode episode, String name, NDArray gradient) {
    NDArray r = episode.state("rows/" + name);
    NDArray c = episode.state("columns/" + name);
    NDArray g = gradient.reshape(-1, r.getShape().head(), c.getShape().head());
    g = g.matMul(c.transpose()).matMul(c).swapAxes(1, 2);
    return g.matMul(r.transpose()).matMul(r).swapAxes(1, 2).reshape(gradient.getShape());
  }

  private static PlainArray identity(long size) {
    float[] values = new float[Math.toIntExact(size * size)];
    for (int i = 0; i < values.length; i += (int) size + 1) {
      values[i] = 1;
    }
    return PlainArray.of(values, size, size);
  }
}
