package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** To be written. */
public record TieredImageNet(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC = DataSpec.of("tiered-imagenet", run -> Tasksets.glyphs());

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    throw new UnsupportedOperationException();
  }
}
