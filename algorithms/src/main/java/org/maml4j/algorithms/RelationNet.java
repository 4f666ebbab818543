package org.maml4j.algorithms;

import static org.maml4j.layers.Layers.batchNorm;
import static org.maml4j.layers.Layers.conv;
import static org.maml4j.layers.Layers.dense;
import static org.maml4j.layers.Layers.relu;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Context;
import org.maml4j.Episode;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * The Relation Network (Sung et al., 2018): a second network scores each pair of a class's feature
 * maps and a query's, and the squared error pulls the scores' sigmoids to the one-hot labels.
 *
 * <p>The paper normalises over the pairs of all queries. Here the support examples' pairs give the
 * statistics, so no query depends on another. A class is the mean of its maps and not their sum, so
 * that the shots may change.
 *
 * @param map the shape of an example's features before they were flattened
 * @param names of the module's parameters
 */
public record RelationNet(Shape map, Network module, List<String> names) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("relation", RelationNet::of)
          .with(Trait.HEADLESS, Trait.STATISTICS)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 4)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("clip-norm", 0.5)
          .prefer("schedule", "cosine");

  private static final String PREFIX = "relation/";
  private static final int WIDTH = 64;

  private static RelationNet of(MethodSpec.Request run) {
    Shape map = run.featureMap();
    Network module = module(map);
    return new RelationNet(map, module, List.copyOf(module.init(0).keySet()));
  }

  /** Two convolution blocks, pooled while the map is large enough, and two dense layers. */
  private static Network module(Shape map) {
    List<Layer> layers = new ArrayList<>();
    int channels = 2 * (int) map.head();
    long height = map.get(1);
    long width = map.get(2);
    for (int block = 0; block < 2; block++) {
      layers.add(conv("conv" + block, channels, WIDTH, height * width > 1 ? 3 : 1).withoutBias());
      layers.addAll(List.of(batchNorm("norm" + block, WIDTH), relu()));
      if (height > 1 && width > 1) {
        layers.add(Layers.maxPool());
        height /= 2;
        width /= 2;
      }
      channels = WIDTH;
    }
    layers.addAll(
        List.of(Layers.flatten(), dense("hidden", (int) (WIDTH * height * width), 8), relu()));
    return Layers.network(pair(map), layers, dense("score", 8, 1));
  }

  private static Shape pair(Shape map) {
    return new Shape(2 * map.head()).addAll(map.slice(1));
  }

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Map<String, PlainArray> state = new HashMap<>();
    module.init(setup.seed()).forEach((name, value) -> state.put(PREFIX + name, value));
    return state;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    long examples = supportX.shape().head();
    int ways = episode.ways();
    Parameters weights =
        Parameters.of(names, names.stream().map(n -> episode.state(PREFIX + n)).toList());
    Context bySupport =
        Context.testing()
            .with(
                (layer, step, x, scale, shift, epsilon) -> {
                  NDArray all = x.reshape(-1, WIDTH, x.getShape().slice(2).size());
                  NDArray own = all.split(new long[] {examples * ways}).head();
                  NDArray mean = mean(own);
                  NDArray deviation = mean(own.sub(mean).square()).add(epsilon).sqrt();
                  NDArray unit = all.sub(mean).div(deviation);
                  return unit.mul(scale.reshape(-1, 1))
                      .add(shift.reshape(-1, 1))
                      .reshape(x.getShape());
                });
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDArray both = episode.features(supportX.concat(queries));
      long[] cut = {examples};
      Shape grid = new Shape(both.getShape().head(), ways, map.size());
      NDArray classes = episode.classMeans(both.split(cut).head()).broadcast(grid);
      NDArray pairs = classes.concat(both.expandDims(1).broadcast(grid), 2);
      NDArray maps = pairs.reshape(new Shape(-1).addAll(pair(map)));
      return module.forward(weights, maps, bySupport).reshape(-1, ways).split(cut).get(1);
    };
  }

  /** Returns each channel's mean, of {@code [pair, channel, position]}. */
  private static NDArray mean(NDArray pairs) {
    return pairs.mean(new int[] {0}, true).mean(new int[] {2}, true);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    PlainArray labels = episode.task().queryY();
    NDArray scores = adapt(episode).outputs(episode.task().queryX());
    episode.metaLoss(scores, labels); // The log has the cross-entropy, as for every method.
    NDArray targets = episode.tensor(labels).oneHot(episode.ways(), scores.getDataType());
    return episode.metaGradient(Activation.sigmoid(scores).sub(targets).square().mean());
  }
}
