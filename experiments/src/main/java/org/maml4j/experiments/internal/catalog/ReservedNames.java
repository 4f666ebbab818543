package org.maml4j.experiments.internal.catalog;

import java.util.Map;
import java.util.Set;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.ModelSpec;
import org.maml4j.tasksets.DataSpec;

/**
 * The names that no plugin can have, since release 0.1.0 had them. These lists never grow: a plugin
 * that has the name of a later built-in or option keeps working, and takes that name's place.
 */
public final class ReservedNames {
  private static final Map<Class<?>, Set<String>> SPECS =
      Map.of(
          MethodSpec.class,
              words(
                  "maml fomaml anil meta-sgd meta-curvature maml++ reptile imaml protonet pretrain"
                      + " probe"),
          DataSpec.class, words("omniglot mini-imagenet cifar-fs folder glyphs sinusoid features"),
          ModelSpec.class, words("omniglot-fc omniglot-cnn cnn4 resnet12 mlp linear"));

  private static final Set<String> OPTIONS =
      words(
          """
          dataset data-dir offline mirror image-size channels skip-bad-images split-scheme
          split-seed augment pixel-mean pixel-std ways shots queries train-ways train-queries
          test-shots test-queries num-tasks seed model width dropout norm init init-partial
          algorithm inner-optimizer inner-momentum fast-lr adaptation-steps adapt no-adapt
          imaml-lambda cg-steps cg-damping inner-batch multi-step-share first-order-share
          label-smoothing meta-batch-size iterations optimizer meta-lr momentum betas epsilon
          weight-decay clip-value clip-norm schedule warmup-steps decay-every lr-decay min-lr
          schedule-horizon test-adaptation-steps test-fast-lr valid-every valid-tasks test-tasks
          allow-trained-classes inner-loop checkpoint-inner-steps precision device backend
          micro-batch intra-op-threads workers plugin set log-every checkpoint-every keep-every
          runs-dir tag fresh
          """);

  private ReservedNames() {}

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }

  /** Tells whether a name is reserved for one kind of spec. */
  public static boolean ofSpec(Class<?> kind, String name) {
    return SPECS.getOrDefault(kind, Set.of()).contains(name);
  }

  /** Tells whether an option's name is. */
  public static boolean ofOption(String name) {
    return OPTIONS.contains(name);
  }
}
