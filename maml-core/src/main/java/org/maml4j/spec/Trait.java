package org.maml4j.spec;

/** What a {@link Spec} says that its method, network or data set can do, or needs. */
public enum Trait {
  /** A method takes inner steps in training and testing: their number, rate and parameters. */
  INNER_STEPS("method"),
  /** A method takes inner steps in testing only. */
  TEST_STEPS("method"),
  /** A method steps by the episode's optimizer, which may then have momentum or be Adam. */
  INNER_OPTIMIZER("method"),
  /** A method learns its inner rates, so testing cannot set another. */
  LEARNED_RATES("method"),
  /**
   * A method has no faster way than its {@link org.maml4j.Algorithm#plainSteps}. So the run always
   * takes those itself, and can recompute them to save memory.
   */
  PLAIN_STEPS("method"),
  /** A method has running statistics kept for it, by which testing can normalise. */
  STATISTICS("method"),
  /** A method gets the network without its head, and so can be tested with other ways. */
  HEADLESS("method"),
  /** A method changes over a run, by {@link MethodSpec.Request#horizon}. */
  HORIZON("method"),
  /** A method needs a class to look the same in all training tasks, so characters stay unturned. */
  UPRIGHT("method"),

  /** A method learns from an {@link #ENVIRONMENT}'s rewards. */
  REWARDS("method"),

  /** A method takes an outer step of its own, so the optimizer's options do not apply. */
  OWN_STEP("method"),

  /** A network has batch norm, so {@code --norm} applies. */
  BATCH_NORM("network"),
  /** A network's norms have running statistics in PyTorch, which an export then lists too. */
  NORM_BUFFERS("network"),
  /** A network is made of the built-in layers, and takes {@code --width} and {@code --dropout}. */
  LAYERED("network"),
  /** A network has no convolution, so many tasks at a time can share its products. */
  DENSE("network"),
  /** A network needs the rates that it prefers: see {@link When#USUAL_RATES}. */
  OWN_RATES("network"),

  /** A data set's tasks are of classes, and not of real targets. */
  CLASSES("data set"),
  /** A data set is classes of images. */
  IMAGES("data set"),
  /** A data set's images are pen strokes, which a network gets light on dark. */
  DRAWINGS("data set"),
  /** A data set has 60 training classes of 20 images, or more. */
  LARGE("data set"),
  /** A data set's classes are dealt into splits by {@code --split-seed}. */
  SEEDED_SPLITS("data set"),
  /** A data set also has a published split, which {@code --split-scheme} picks. */
  SPLIT_SCHEMES("data set"),
  /** A data set is found, or generated, without {@code --data-dir}. */
  USUAL_PLACE("data set"),
  /** A data set is whatever {@code --data-dir} names, so two of this name may be unrelated. */
  ANY_FOLDER("data set"),

  /** A data set's tasks are played, and its shots and queries are rollouts. */
  ENVIRONMENT("data set");

  private final String subject;

  Trait(String subject) {
    this.subject = subject;
  }

  /** Returns the kind of thing that can have it. */
  String subject() {
    return subject;
  }
}
