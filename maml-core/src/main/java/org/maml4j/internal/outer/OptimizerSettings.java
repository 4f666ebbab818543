package org.maml4j.internal.outer;

import java.util.List;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/**
 * An outer optimizer by its numbers, which either kind of kernel can follow.
 *
 * @param betas Adam's two, or else SGD's momentum
 * @param decoupled whether the decay is AdamW's
 */
public record OptimizerSettings(
    List<Double> betas, double epsilon, double decay, boolean decoupled) {
  boolean isAdam() {
    return betas.size() == 2;
  }

  /** Returns it for libtorch's tensors. Each step sets its rate. */
  public Optimizer onTensors() {
    if (!isAdam()) {
      return Sgd.of(0).withMomentum(betas.get(0)).withWeightDecay(decay);
    }
    Adam adam = Adam.of(0).withBetas(betas.get(0), betas.get(1)).withEpsilon(epsilon);
    return decoupled ? adam.withDecoupledWeightDecay(decay) : adam.withWeightDecay(decay);
  }
}
