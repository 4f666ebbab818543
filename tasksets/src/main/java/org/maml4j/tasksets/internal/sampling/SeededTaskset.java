package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Task;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;

/** Gives each task number its own random numbers. */
public record SeededTaskset(DataSet.Sampler sampler, Split split, Sampling sampling)
    implements Taskset {
  /** Runs with different seeds are judged on the same tasks, so their scores can be paired. */
  private static final long EVALUATION_SEED = 0;

  /** Refuses uneven tasks that the sampler would not heed. */
  public SeededTaskset {
    if (!(sampler instanceof ClassSampler)) {
      sampling.requireEven();
    }
  }

  @Override
  public Task task(long number) {
    requireNumber(number);
    if (split != Split.TRAIN) {
      return draw(EVALUATION_SEED, number);
    }
    long seed = sampling.seed();
    long pool = sampling.poolSize();
    return draw(seed, pool == 0 ? number : Seeds.generator(seed, "pool", number).nextLong(pool));
  }

  static void requireNumber(long number) {
    if (number < 0) {
      throw new InputException("There is no task " + number + ". Tasks are numbered from 0.");
    }
  }

  private Task draw(long seed, long number) {
    return sampler.draw(Seeds.generator(seed, split.name(), number));
  }

  @Override
  public List<Integer> classes() {
    return sampler.classes();
  }
}
