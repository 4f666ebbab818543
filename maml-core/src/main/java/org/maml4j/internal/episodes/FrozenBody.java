package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.layers.LayerRunner;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.layers.RowWise;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.layers.Initializer;

/**
 * A network whose whole body is frozen, and which remembers the features that it has computed. The
 * body runs as in testing.
 *
 * <p>A remembered value has the bits that it would be computed with, whatever came before it, so
 * results depend neither on the workers nor on a resumption. Examples are remembered one by one
 * where they cannot affect each other, and else as whole batches.
 */
public final class FrozenBody implements Wrapper {
  /** Single examples go through in batches of one size, so that all are rounded alike. */
  private static final int CHUNK = 16;

  /** About what a key and its entry take. */
  private static final int BYTES_PER_ENTRY = 400;

  private static final Script SCRIPT =
      Script.of(
          """
          def sums(xs: List[Tensor]) -> Tensor:
            return torch.stack([x.sum() for x in xs])
          """);

  private final Network network;
  private final List<String> weights;
  private final boolean byRow;
  private final Map<List<Object>, PlainArray> known = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<List<Object>, Integer> chunks = new ConcurrentHashMap<>();
  private long bytesLeft = Runtime.getRuntime().maxMemory() / 8;

  private FrozenBody(Network network, List<String> weights) {
    this.network = network;
    this.weights = weights;
    this.byRow =
        RowWise.is(network) && (network.norms().isEmpty() || FixedStatistics.areUsedBy(network));
  }

  /** Returns a network that remembers its features, or the same one if its body can change. */
  public static Network ifFrozen(Network network, Shape input) {
    List<String> weights = List.copyOf(Body.of(network, input).init(0).keySet());
    return !weights.isEmpty() && network.frozen().containsAll(weights)
        ? new FrozenBody(network, weights)
        : network;
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return network.head(parameters, features, context);
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context given) {
    Context context = Context.testing().afterSteps(given.step()).with(given.normalizer());
    List<NDArray> tensors = parameters.select(weights).tensors();
    long rows = byRow ? 0 : leadingRows(context);
    if (rows < 0 || Autograd.isTracked(tensors) || Autograd.isTracked(List.of(x))) {
      return network.body(parameters, x, context);
    }
    try (NDManager scope = x.getManager().newSubManager()) {
      // The sums tell other weights apart, and the kernels round otherwise than libtorch.
      List<Object> setting =
          List.of(
              digest(PlainArray.of(SCRIPT.call(scope, "sums", tensors).head())),
              context.normalizer() instanceof LayerRunner && Tape.engine() != null,
              rows);
      UnaryOperator<PlainArray> pass =
          batch -> {
            try (NDManager one = scope.newSubManager()) {
              return PlainArray.of(
                  network.body(parameters, Tensors.upload(one, batch, x.getDataType()), context));
            }
          };
      PlainArray examples = PlainArray.of(x);
      PlainArray features = byRow ? byRow(setting, examples, pass) : whole(setting, examples, pass);
      return Tensors.upload(x.getManager(), features, features.type());
    }
  }

  /** Returns how many leading rows give the statistics, 0 for all, or -1 if more than they do. */
  private long leadingRows(Context context) {
    if (network.norms().isEmpty()) {
      return 0;
    } else if (context.normalizer() instanceof NormRule rule) {
      NormSource source = rule.source(network.norms().get(0), context.step(), new Shape(2, 1, 2));
      return source.given() == null && source.observer() == null ? source.rows() : -1;
    }
    return -1;
  }

  private PlainArray whole(List<Object> setting, PlainArray batch, UnaryOperator<PlainArray> pass) {
    List<Object> key = List.of(setting, digest(batch));
    PlainArray features = recall(key);
    return features != null ? features : remember(key, pass.apply(batch));
  }

  private PlainArray byRow(List<Object> setting, PlainArray batch, UnaryOperator<PlainArray> pass) {
    int count = (int) batch.shape().head();
    List<List<Object>> keys =
        IntStream.range(0, count).mapToObj(i -> List.of(setting, digest(batch.rows(i)))).toList();
    @Nullable PlainArray[] features = keys.stream().map(this::recall).toArray(PlainArray[]::new);
    int[] missing = IntStream.range(0, count).filter(i -> features[i] == null).toArray();
    int size = chunks.computeIfAbsent(setting, unused -> chunkSize(batch.shape().slice(1), pass));
    for (int first = 0; first < missing.length; first += size) {
      int[] rows =
          IntStream.range(first, first + size)
              .map(i -> missing[Math.min(i, missing.length - 1)])
              .toArray();
      PlainArray computed = pass.apply(batch.rows(rows));
      for (int i = 0; i < Math.min(size, missing.length - first); i++) {
        features[rows[i]] = remember(keys.get(rows[i]), computed.rows(i));
      }
    }
    PlainArray first = Objects.requireNonNull(features[0]);
    ByteBuffer joined = ByteBuffer.allocate(Math.multiplyExact(count, first.bytes().remaining()));
    Arrays.stream(features).forEach(row -> joined.put(Objects.requireNonNull(row).bytes()));
    return PlainArray.wrap(joined.array(), first.type(), count, first.shape().tail());
  }

  /** Returns the usual size if an example gets the same bits in every row of a batch; else 1. */
  private static int chunkSize(Shape example, UnaryOperator<PlainArray> pass) {
    PlainArray trial = Initializer.uniform(0, 1).draw(new Shape(1).addAll(example), 0, "trial");
    PlainArray features = pass.apply(trial.rows(new int[CHUNK]));
    return features.equals(features.rows(new int[CHUNK])) ? CHUNK : 1;
  }

  private synchronized @Nullable PlainArray recall(List<Object> key) {
    return known.get(key);
  }

  /** Forgets what was not asked for longest, once an eighth of the heap is taken. */
  private synchronized PlainArray remember(List<Object> key, PlainArray features) {
    if (known.put(key, features) == null) {
      bytesLeft -= features.bytes().remaining() + BYTES_PER_ENTRY;
    }
    for (Iterator<PlainArray> old = known.values().iterator(); bytesLeft < 0 && old.hasNext(); ) {
      bytesLeft += old.next().bytes().remaining() + BYTES_PER_ENTRY;
      old.remove();
    }
    return features;
  }

  private static ByteBuffer digest(PlainArray array) {
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      hash.update(array.bytes());
      return ByteBuffer.wrap(hash.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
