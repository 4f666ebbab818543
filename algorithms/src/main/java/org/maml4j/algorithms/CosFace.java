package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.layers.Initializer;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * CosFace (Wang et al., 2018) as pretraining: a classifier of all training classes, whose logits
 * are cosines and whose right class must win by a margin. A task's queries go by their cosine with
 * each class's mean.
 *
 * @param classes the training classes, as rising indices into the data set
 * @param symmetries how many classes each of those counts as: itself, its quarter turns, and their
 *     mirror images
 */
public record CosFace(
    List<Integer> classes, long features, double scale, double margin, int symmetries)
    implements Algorithm {
  private static final Hyperparameter<Double> SCALE =
      Hyperparameter.of("logit-scale", 16.0, "Multiplies the cosines before the softmax.")
          .where("above 0 and at most 1000", x -> x > 0 && x <= 1000);
  private static final Hyperparameter<Double> MARGIN =
      Hyperparameter.of("margin", 0.1, "Is taken from the right class's cosine in training.")
          .where("a number from -1 to 1", x -> Math.abs(x) <= 1)
          .trainingOnly();
  private static final Hyperparameter<Integer> SYMMETRIES =
      Hyperparameter.of(
              "symmetries",
              1,
              "With 4, a square image's quarter turns are further classes; with 8, their mirror"
                  + " images too. Leave out --augment flip, which mixes them up.")
          .where("1, 4 or 8", n -> n == 1 || n == 4 || n == 8)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of(
              "cosface",
              run ->
                  new CosFace(
                      run.classes(),
                      run.features(),
                      run.get(SCALE),
                      run.get(MARGIN),
                      run.get(SYMMETRIES)))
          .with(Trait.HEADLESS, Trait.STATISTICS, Trait.UPRIGHT)
          .option(SCALE)
          .option(MARGIN)
          .option(SYMMETRIES)
          .prefer("train-ways", 32, When.MORE_WAYS)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String WEIGHT = "training/classifier.weight";

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Initializer random = Initializer.normal(1 / Math.sqrt((double) features), 2);
    Shape shape = new Shape((long) classes.size() * symmetries, features);
    return Map.of(WEIGHT, random.draw(shape, setup.seed(), WEIGHT));
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Task task = episode.task();
    long[] labels = task.labelsAmong(classes).toLongs();
    int[] looks = new Random(episode.seed()).ints(labels.length, 0, symmetries).toArray();
    Arrays.setAll(labels, i -> labels[i] * symmetries + looks[i]);
    PlainArray x = task.supportX().concat(task.queryX());
    NDArray z = episode.features(symmetries == 1 ? x : turned(x, looks));
    NDArray logits =
        Linear.linear(z.normalize(2, 1).mul(scale), episode.state(WEIGHT).normalize(2, 1)).head();
    PlainArray targets = PlainArray.of(labels, labels.length);
    NDArray right = logits.getManager().create(labels, new Shape(labels.length, 1));
    NDArray lowered = episode.tensor(PlainArray.filled(-scale * margin, right.getShape()));
    NDArray margins = logits.zerosLike().scatter(right, lowered, 1);
    return episode.metaGradient(episode.metaLoss(logits.add(margins), targets));
  }

  /** Gives each image one of the square's symmetries. The first four are its quarter turns. */
  private static PlainArray turned(PlainArray images, int[] looks) {
    Shape shape = images.shape();
    if (shape.dimension() != 4 || shape.get(2) != shape.get(3)) {
      throw new InputException(
          "--symmetries needs square images, but an example has the shape %s. Leave it out."
              .formatted(shape.slice(1)));
    }
    int side = (int) shape.get(2);
    int last = side - 1;
    float[] from = images.toFloats();
    float[] to = new float[from.length];
    for (int plane = 0; plane < from.length; plane += side * side) {
      int look = looks[plane / (from.length / looks.length)];
      for (int y = 0; y < side; y++) {
        for (int column = 0; column < side; column++) {
          int x = look < 4 ? column : last - column;
          int source =
              switch (look % 4) {
                case 0 -> y * side + x;
                case 1 -> x * side + last - y;
                case 2 -> (last - y) * side + last - x;
                default -> (last - x) * side + y;
              };
          to[plane + y * side + column] = from[plane + source];
        }
      }
    }
    return PlainArray.of(to, shape.getShape());
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray support = episode.features(episode.supportX()).normalize(2, 1);
    NDArray head = episode.classMeans(support).normalize(2, 1).transpose().mul(scale);
    return queries -> episode.features(queries).normalize(2, 1).matMul(head);
  }
}
