package org.maml4j.experiments.plugin;

import org.maml4j.experiments.internal.catalog.Environments;
import org.maml4j.experiments.internal.catalog.PluginSpecs;
import org.maml4j.rl.Environment;
import org.maml4j.tasksets.DataSpec;

/** An environment for {@code --env}, as one class: a name, and the methods of an environment. */
public interface EnvironmentPlugin extends DataSetPlugin, Environment {
  /** Returns the environment for a run's values of its {@link #options}: by default, this one. */
  default Environment under(PluginOptions options) {
    return this;
  }

  @Override
  default DataSpec dataSpec() {
    return PluginSpecs.describe(
        this, name -> Environments.spec(name, run -> under(PluginSpecs.options(run))));
  }
}
