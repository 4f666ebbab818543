package org.maml4j.internal.blocks;

import static org.maml4j.internal.blocks.BlockTable.Mark.DROPOUT;
import static org.maml4j.internal.blocks.BlockTable.Mark.INFERENCE;
import static org.maml4j.internal.blocks.BlockTable.Mark.NOT_IN_DJL;
import static org.maml4j.internal.blocks.BlockTable.Mark.NOT_IN_PYTORCH;
import static org.maml4j.internal.blocks.BlockTable.Mark.TOKENS;
import static org.maml4j.internal.blocks.Sample.linear;
import static org.maml4j.internal.blocks.Sample.tanh;

import ai.djl.Device;
import ai.djl.modality.nlp.DefaultVocabulary;
import ai.djl.modality.nlp.embedding.TrainableWordEmbedding;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv1d;
import ai.djl.nn.convolutional.Conv1dTranspose;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.convolutional.Conv2dTranspose;
import ai.djl.nn.convolutional.Conv3d;
import ai.djl.nn.core.ConstantEmbedding;
import ai.djl.nn.core.Linear;
import ai.djl.nn.core.LinearCollection;
import ai.djl.nn.core.Multiplication;
import ai.djl.nn.core.Prelu;
import ai.djl.nn.core.SparseMax;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.GhostBatchNorm;
import ai.djl.nn.norm.LayerNorm;
import ai.djl.nn.recurrent.GRU;
import ai.djl.nn.recurrent.LSTM;
import ai.djl.nn.recurrent.RNN;
import ai.djl.nn.transformer.BertBlock;
import ai.djl.nn.transformer.BertMaskedLanguageModelBlock;
import ai.djl.nn.transformer.BertNextSentenceBlock;
import ai.djl.nn.transformer.BertPretrainingBlock;
import ai.djl.nn.transformer.IdEmbedding;
import ai.djl.nn.transformer.PointwiseFeedForwardBlock;
import ai.djl.nn.transformer.ScaledDotProductAttentionBlock;
import ai.djl.nn.transformer.TransformerEncoderBlock;
import ai.djl.training.initializer.ConstantInitializer;
import ai.djl.util.PairList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.internal.torch.Torch;

/** Every block of {@code ai.djl.nn}, with the options that change what it computes. */
final class BlockTable {
  static final Shape VECTOR = new Shape(4);
  static final Shape LINE = new Shape(4, 5);
  static final Shape PLANE = new Shape(4, 5, 4);
  static final Shape CUBE = new Shape(2, 3, 4, 3);
  private static final Shape STEPS = new Shape(3, 4);

  private BlockTable() {}

  enum Mark {
    /** Its input is indices. */
    TOKENS,
    /** DJL's own output is that for inference. */
    INFERENCE,
    /** It is compared with dropout off. {@link BlockGradientTest} has it on. */
    DROPOUT,
    /** DJL's PyTorch engine cannot run it, so PyTorch alone gives the output. */
    NOT_IN_DJL,
    /** PyTorch has no counterpart. */
    NOT_IN_PYTORCH
  }

  /**
   * A block that works.
   *
   * @param name the class or factory, and after a dot the variant
   * @param reference the name of its values in {@code pytorch_blocks.py}
   */
  record Row(String name, String reference, Shape input, Block block, Set<Mark> marks) {
    Row like(String other) {
      return new Row(name, other, input, block, marks);
    }

    boolean is(Mark mark) {
      return marks.contains(mark);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Row> rows() {
    return Stream.of(
            containers(),
            core(),
            convolutions(),
            norms(),
            recurrent(),
            transformers(),
            FunctionTable.activations(),
            FunctionTable.pools())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Row> containers() {
    PairList<DataType, Shape> ones =
        new PairList<>(List.of(DataType.FLOAT32), List.of(new Shape(-1, 4)));
    return List.of(
        row(
            "SequentialBlock",
            VECTOR,
            sequence(
                sequence(linear(4), tanh()).setReturnIntermediate(true),
                new LambdaBlock(x -> new NDList(x.get(0).mul(x.get(1)))))),
        row("ParallelBlock", VECTOR, joined(NDArray::mul, linear(4), tanh())),
        row("LambdaBlock", VECTOR, LambdaBlock.singleton(NDArray::sin)),
        row("identityBlock", VECTOR, Blocks.identityBlock()),
        row("batchFlattenBlock", PLANE, Blocks.batchFlattenBlock()),
        row("batchFlattenBlock.sized", PLANE, Blocks.batchFlattenBlock(80))
            .like("batchFlattenBlock"),
        row(
            "onesBlock",
            VECTOR,
            joined(
                NDArray::add,
                Blocks.identityBlock(),
                Blocks.onesBlock(ones, new String[] {"ones"}))));
  }

  private static List<Row> core() {
    Block constant = new ConstantEmbedding(Torch.newManager(Device.cpu()).create(new float[] {2}));
    return List.of(
        row("Linear", LINE, linear(3)),
        row("Linear.bare", VECTOR, Linear.builder().setUnits(3).optBias(false).build()),
        row("LinearCollection", LINE, LinearCollection.builder().setUnits(3).build()),
        row(
            "LinearCollection.bare",
            LINE,
            LinearCollection.builder().setUnits(3).optBias(false).build()),
        row(
            "Multiplication",
            VECTOR,
            sequence(
                Multiplication.builder().setUnits(2).build(),
                LambdaBlock.singleton(x -> x.swapAxes(0, 1)))),
        row("Prelu", LINE, new Prelu(), NOT_IN_DJL),
        row("SparseMax", LINE, new SparseMax()),
        row("SparseMax.axis", LINE, new SparseMax(1, 2)),
        row("Embedding", VECTOR, sequence(words(SparseFormat.DENSE), tanh()), TOKENS),
        row("Embedding.sparse", VECTOR, sequence(words(SparseFormat.COO), tanh()), TOKENS)
            .like("Embedding"),
        row("Embedding.sparse.custom", VECTOR, new Custom(words(SparseFormat.COO), tanh()), TOKENS)
            .like("Embedding"),
        row(
            "ConstantEmbedding",
            VECTOR,
            joined((x, y) -> x.mul(y.squeeze(2)), Blocks.identityBlock(), constant)));
  }

  private static List<Row> convolutions() {
    Shape kernel = new Shape(2, 3);
    return List.of(
        row("Conv1d", LINE, Conv1d.builder().setFilters(2).setKernelShape(new Shape(2)).build()),
        row("Conv2d", PLANE, Conv2d.builder().setFilters(2).setKernelShape(kernel).build()),
        row(
            "Conv2d.options",
            PLANE,
            Conv2d.builder()
                .setFilters(6)
                .setKernelShape(kernel)
                .optBias(false)
                .optStride(new Shape(2, 1))
                .optPadding(new Shape(0, 1))
                .optDilation(new Shape(1, 2))
                .optGroups(2)
                .build()),
        row(
            "Conv3d",
            CUBE,
            Conv3d.builder().setFilters(2).setKernelShape(new Shape(2, 2, 2)).build()),
        row("Conv1dTranspose", LINE, transposed1d(), NOT_IN_DJL),
        row(
            "Conv2dTranspose",
            PLANE,
            Conv2dTranspose.builder().setFilters(4).setKernelShape(kernel).build(),
            NOT_IN_DJL),
        row(
            "Conv2dTranspose.options",
            PLANE,
            Conv2dTranspose.builder()
                .setFilters(6)
                .setKernelShape(kernel)
                .optBias(false)
                .optStride(new Shape(2, 1))
                .optPadding(new Shape(1, 0))
                .optOutPadding(new Shape(1, 0))
                .optDilation(new Shape(1, 2))
                .optGroups(2)
                .build(),
            NOT_IN_DJL));
  }

  private static List<Row> norms() {
    return List.of(
        row("BatchNorm", PLANE, Sample.norm()),
        row("BatchNorm.custom", PLANE, new Custom(Sample.norm())).like("BatchNorm"),
        row(
            "BatchNorm.axis",
            PLANE,
            BatchNorm.builder().optAxis(2).optScale(false).optEpsilon(0.125f).build()),
        row("BatchNorm.uncentred", PLANE, BatchNorm.builder().optCenter(false).build()),
        row("BatchNorm.stored", PLANE, frozenNorm(), INFERENCE),
        row("BatchNorm.stored.custom", PLANE, new Custom(frozenNorm()), INFERENCE)
            .like("BatchNorm.stored"),
        row("GhostBatchNorm", PLANE, GhostBatchNorm.builder().build()).like("BatchNorm"),
        row(
            "GhostBatchNorm.split",
            PLANE,
            GhostBatchNorm.builder().optVirtualBatchSize(2).build(),
            NOT_IN_PYTORCH),
        row("LayerNorm", LINE, LayerNorm.builder().build()),
        row(
            "LayerNorm.options",
            LINE,
            LayerNorm.builder()
                .axis(2)
                .optScale(false)
                .optCenter(false)
                .optEpsilon(0.125f)
                .build()),
        row("Dropout", VECTOR, Sample.dropout(), DROPOUT).like("identityBlock"));
  }

  private static List<Row> recurrent() {
    return List.of(
        row("LSTM", LINE, LSTM.builder().setStateSize(2).setNumLayers(1).build()),
        row(
            "LSTM.options",
            LINE,
            LSTM.builder()
                .setStateSize(2)
                .setNumLayers(2)
                .optBidirectional(true)
                .optDropRate(0.5f)
                .build(),
            DROPOUT,
            NOT_IN_DJL),
        row("GRU", LINE, GRU.builder().setStateSize(2).setNumLayers(1).build()),
        row(
            "GRU.options",
            LINE,
            GRU.builder()
                .setStateSize(2)
                .setNumLayers(2)
                .optBidirectional(true)
                .optHasBiases(false)
                .optBatchFirst(false)
                .build()),
        row(
            "RNN",
            LINE,
            RNN.builder()
                .setStateSize(2)
                .setNumLayers(1)
                .setActivation(RNN.Activation.TANH)
                .build()),
        row(
            "RNN.relu",
            LINE,
            RNN.builder()
                .setStateSize(2)
                .setNumLayers(2)
                .setActivation(RNN.Activation.RELU)
                .build()));
  }

  private static List<Row> transformers() {
    return List.of(
        row(
                "IdEmbedding",
                VECTOR,
                sequence(
                    new IdEmbedding.Builder().setDictionarySize(5).setEmbeddingSize(3).build(),
                    tanh()),
                TOKENS)
            .like("Embedding"),
        row(
            "ScaledDotProductAttentionBlock",
            STEPS,
            ScaledDotProductAttentionBlock.builder().setEmbeddingSize(4).setHeadCount(2).build(),
            DROPOUT),
        row(
            "PointwiseFeedForwardBlock",
            STEPS,
            new PointwiseFeedForwardBlock(List.of(3), 4, Activation::tanh)),
        row(
            "TransformerEncoderBlock",
            STEPS,
            new TransformerEncoderBlock(4, 2, 3, 0, Activation::tanh)),
        row("BertNextSentenceBlock", VECTOR, new BertNextSentenceBlock()),
        row(
            "BertBlock",
            VECTOR,
            fed(x -> new NDList(x, x, x.onesLike()), bert().build()),
            TOKENS,
            NOT_IN_PYTORCH),
        row(
            "BertPretrainingBlock",
            VECTOR,
            fed(
                x -> new NDList(x, x.add(0), x.onesLike(), x.add(0)),
                new BertPretrainingBlock(bert())),
            TOKENS,
            NOT_IN_PYTORCH),
        row(
            "BertMaskedLanguageModelBlock",
            STEPS,
            fed(
                x ->
                    new NDList(
                        x,
                        x.getManager().ones(new Shape(x.size(0), 2), DataType.INT64),
                        x.get(0).concat(x.get(1)).get(":5")),
                new BertMaskedLanguageModelBlock(bert().build(), Activation::tanh)),
            NOT_IN_PYTORCH));
  }

  /** Returns a frozen batch norm with a stored mean of 0.5 and variance of 2. */
  static Block frozenNorm() {
    Block norm = stored(Sample.norm());
    norm.freezeParameters(true);
    return norm;
  }

  static Block stored(Block norm) {
    norm.setInitializer(new ConstantInitializer(0.5f), Parameter.Type.RUNNING_MEAN);
    norm.setInitializer(new ConstantInitializer(2), Parameter.Type.RUNNING_VAR);
    return norm;
  }

  static Row row(String name, Shape input, Block block, Mark... marks) {
    return new Row(name, name, input, block, Set.of(marks));
  }

  static SequentialBlock sequence(Block... blocks) {
    return new SequentialBlock().addAll(blocks);
  }

  private static Block joined(BinaryOperator<NDArray> join, Block left, Block right) {
    return new ParallelBlock(
        y -> new NDList(join.apply(y.get(0).head(), y.get(1).head())), List.of(left, right));
  }

  /** Gives a block the several arrays that it takes, and returns its last. */
  private static Block fed(Function<NDArray, NDList> inputs, Block block) {
    return sequence(
        new LambdaBlock(x -> inputs.apply(x.head())),
        block,
        new LambdaBlock(y -> y.subNDList(y.size() - 1)));
  }

  static Block transposed1d() {
    return Conv1dTranspose.builder().setFilters(2).setKernelShape(new Shape(2)).build();
  }

  private static Block words(SparseFormat format) {
    return TrainableWordEmbedding.builder()
        .setVocabulary(new DefaultVocabulary(List.of("a", "b", "c", "d", "e")))
        .setEmbeddingSize(3)
        .optSparseFormat(format)
        .build();
  }

  static BertBlock.Builder bert() {
    return BertBlock.builder()
        .setTokenDictionarySize(5)
        .optEmbeddingSize(4)
        .optTransformerBlockCount(1)
        .optAttentionHeadCount(2)
        .optHiddenSize(3)
        .optHiddenDropoutProbability(0)
        .optMaxSequenceLength(4);
  }
}
