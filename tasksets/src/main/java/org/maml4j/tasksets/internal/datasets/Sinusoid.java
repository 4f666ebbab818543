package org.maml4j.tasksets.internal.datasets;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.SeededTaskset;

/** Regression on y = amplitude · sin(x − phase), one wave a task (Finn et al., 2017). */
public record Sinusoid(Sampling sampling) implements DataSet {
  public static final DataSpec SPEC =
      DataSpec.of("sinusoid", run -> Tasksets.sinusoid())
          .with(Trait.USUAL_PLACE)
          .prefer("model", "mlp")
          .prefer("fast-lr", 0.01)
          .prefer("meta-lr", 0.001)
          .prefer("meta-batch-size", 25);

  private static final double MIN_AMPLITUDE = 0.1;
  private static final double MAX_AMPLITUDE = 5;
  private static final double MAX_X = 5;

  /** Starts on the waves, and warns of settings that only images heed. */
  public static DataSet open(Loading loading, Sampling sampling) {
    if (loading.imageSize() != null || loading.channels() != null) {
      loading.progress().warn("sinusoid has no images, so --image-size and --channels do nothing.");
    }
    if (!loading.treatment().augment().isEmpty() || !loading.treatment().mean().isEmpty()) {
      loading.progress().warn("sinusoid has no images, so none is augmented or normalised.");
    }
    return new Sinusoid(sampling);
  }

  @Override
  public Description description() {
    String definition = SPEC.name() + " " + List.of(MIN_AMPLITUDE, MAX_AMPLITUDE, MAX_X);
    return new Description(
        SPEC.name(), new Fingerprint().add(definition).hex(), new Shape(1), 1, List.of());
  }

  @Override
  public Taskset tasks(Split split) {
    return new SeededTaskset(new Waves(sampling.examples(split)), split, sampling);
  }

  private record Waves(Sampling.Examples examples) implements Sampler {
    @Override
    public Task draw(UniformRandomProvider random) {
      Wave wave =
          new Wave(random.nextDouble(MIN_AMPLITUDE, MAX_AMPLITUDE), random.nextDouble(Math.PI));
      float[] support = points(examples.shots(), random);
      float[] query = points(examples.queries(), random);
      return Task.of(
          column(support), column(wave.at(support)), column(query), column(wave.at(query)));
    }

    @Override
    public List<Integer> classes() {
      return List.of();
    }

    private static float[] points(int count, UniformRandomProvider random) {
      float[] x = new float[count];
      for (int i = 0; i < count; i++) {
        x[i] = (float) random.nextDouble(-MAX_X, MAX_X);
      }
      return x;
    }

    private static PlainArray column(float[] values) {
      return PlainArray.of(values, values.length, 1);
    }
  }

  private record Wave(double amplitude, double phase) {
    float[] at(float[] x) {
      float[] y = new float[x.length];
      for (int i = 0; i < x.length; i++) {
        y[i] = (float) (amplitude * StrictMath.sin(x[i] - phase));
      }
      return y;
    }
  }
}
