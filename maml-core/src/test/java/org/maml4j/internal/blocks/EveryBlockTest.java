package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.training.ParameterStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.blocks.BlockTable.Mark;
import org.maml4j.internal.blocks.BlockTable.Row;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** Holds each row of {@link BlockTable} to DJL's output and to PyTorch's meta-gradient. */
class EveryBlockTest {
  private static final int EXAMPLES = 4;
  private static final Properties PYTORCH = new Properties();

  private final NDManager manager = Torch.newManager(Device.cpu());

  @BeforeAll
  static void readPyTorchsValues() throws IOException {
    try (InputStream file =
        EveryBlockTest.class.getResourceAsStream("/pytorch-blocks.properties")) {
      PYTORCH.load(file);
    }
  }

  @AfterEach
  void close() {
    manager.close();
  }

  @ParameterizedTest
  @MethodSource("org.maml4j.internal.blocks.BlockTable#rows")
  void givesDjlsOutputAndTheSecondOrderGradient(Row row) {
    // The layer before it makes the gradient pass through a block that has no parameters.
    SequentialBlock block = new SequentialBlock();
    if (!row.is(Mark.TOKENS)) {
      block.add(Sample.linear((int) row.input().tail()));
    }
    block.add(row.block());
    Network network = Network.of(block, row.input());
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    network.init(0).forEach((name, v) -> weights.put(name, wave(weights.size() + 1, v.shape())));

    if (!row.is(Mark.NOT_IN_DJL)) {
      NDArray x =
          Tensors.upload(
              manager, input(row, 100), row.is(Mark.TOKENS) ? DataType.INT64 : DataType.FLOAT32);
      NDArray ours = network.forward(upload(weights, DataType.FLOAT32), x, Context.testing());
      NDArray own = djlsOutput(row, block, weights, x);

      assertThat(ours.getShape()).isEqualTo(own.getShape());
      assertThat(ours.toFloatArray()).containsExactly(own.toFloatArray(), within(1e-5f));
    }
    double[] actual = metaStep(row, network, weights);
    if (row.is(Mark.NOT_IN_PYTORCH)) {
      double h = 1e-6;
      double ahead = metaStep(row, network, moved(weights, h))[0];
      double behind = metaStep(row, network, moved(weights, -h))[0];
      assertThat(Arrays.stream(actual).skip(1).sum())
          .isCloseTo((ahead - behind) / (2 * h), withinPercentage(1e-3));
    } else {
      String[] expected = PYTORCH.getProperty(row.reference()).split(" ");
      assertThat(actual)
          .containsExactly(
              Arrays.stream(expected).mapToDouble(Double::parseDouble).toArray(), within(1e-7));
    }
  }

  @ParameterizedTest
  @MethodSource("org.maml4j.internal.blocks.Refusal#all")
  void isRefusedByNameWithoutBlamingTheShape(Refusal row) {
    assertThatThrownBy(() -> Network.of(row.block(), Sample.linear(2), row.input()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(row.layer(), row.cause())
        .hasMessageNotContaining("shape");
  }

  @Test
  void theTableHasEveryBlockAndFactoryOfDjl() throws Exception {
    List<String> wanted = new ArrayList<>();
    URI location = Block.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    try (ZipFile jar = new ZipFile(new File(location))) {
      for (String file :
          jar.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.matches("ai/djl/nn/[\\w/$]+\\.class"))
              .toList()) {
        Class<?> type =
            Class.forName(
                file.replace(".class", "").replace('/', '.'), false, Block.class.getClassLoader());
        if (Block.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
          wanted.add(type.getSimpleName());
        }
        Arrays.stream(type.getMethods())
            .filter(
                method ->
                    Modifier.isStatic(method.getModifiers())
                        && method.getReturnType() == Block.class)
            .forEach(method -> wanted.add(method.getName()));
      }
    }
    Stream<String> listed =
        Stream.concat(
            BlockTable.rows().stream().map(Row::name), Refusal.all().stream().map(Refusal::name));

    assertThat(wanted).contains("Linear", "reluBlock");
    assertThat(listed.map(name -> name.replaceAll("\\..*", ""))).containsAll(wanted);
  }

  private NDArray djlsOutput(Row row, Block block, Map<String, PlainArray> weights, NDArray x) {
    Iterator<PlainArray> values = weights.values().iterator();
    for (Parameter parameter : block.getParameters().values()) {
      if (!BlockWeights.isBuffer(parameter)) {
        NDArray value = Tensors.upload(manager, values.next(), DataType.FLOAT32);
        Autograd.constants(manager, List.of(parameter.getArray())).head().muli(0).addi(value);
      }
    }
    ParameterStore store = new ParameterStore(manager, false);
    return new Dropouts(block)
        .without(() -> block.forward(store, new NDList(x), !row.is(Mark.INFERENCE)).head());
  }

  /** Returns the query loss after one step, then each parameter's meta-gradient along a wave. */
  private double[] metaStep(Row row, Network network, Map<String, PlainArray> weights) {
    Context context = row.is(Mark.DROPOUT) ? Context.testing() : Context.training(0);
    try (Learner learner =
        Learner.of(
            network,
            upload(weights, DataType.FLOAT64),
            Adaptation.of(0.3).allowUnused(),
            context)) {
      learner.adapt(loss(learner, row, 100));
      NDArray query = loss(learner, row, 200);
      DoubleStream.Builder values = DoubleStream.builder().add(query.getDouble());
      learner
          .metaGradient(query)
          .toPlain()
          .forEach(
              (name, gradient) -> {
                if (!network.frozen().contains(name)) {
                  double[] g = gradient.toDoubles();
                  double[] along = wave(300, gradient.shape()).toDoubles();
                  values.add(IntStream.range(0, g.length).mapToDouble(i -> g[i] * along[i]).sum());
                }
              });
      return values.build().toArray();
    }
  }

  private static NDArray loss(Learner learner, Row row, int phase) {
    NDArray y = learner.forward(input(row, phase));
    return y.sub(learner.tensor(wave(phase + 1, y.getShape()))).square().mean();
  }

  private static Map<String, PlainArray> moved(Map<String, PlainArray> weights, double h) {
    Map<String, PlainArray> moved = new LinkedHashMap<>();
    weights.forEach(
        (name, value) -> {
          double[] start = value.toDoubles();
          double[] along = wave(300, value.shape()).toDoubles();
          Arrays.setAll(start, i -> start[i] + h * along[i]);
          moved.put(name, PlainArray.of(start, value.shape().getShape()));
        });
    return moved;
  }

  private Parameters upload(Map<String, PlainArray> values, DataType type) {
    return Parameters.of(
        values.keySet(),
        values.values().stream().map(v -> Tensors.upload(manager, v, type)).toList());
  }

  private static PlainArray input(Row row, int phase) {
    PlainArray x = wave(phase, new Shape(EXAMPLES).addAll(row.input()));
    long[] tokens = Arrays.stream(x.toDoubles()).mapToLong(v -> (long) ((v + 0.5) * 4)).toArray();
    return row.is(Mark.TOKENS) ? PlainArray.of(tokens, x.shape().getShape()) : x;
  }

  private static PlainArray wave(int phase, Shape shape) {
    double[] values = new double[(int) shape.size()];
    Arrays.setAll(values, i -> (float) (Math.sin(i * i * 0.37 + phase) / 2));
    return PlainArray.of(values, shape.getShape());
  }
}
