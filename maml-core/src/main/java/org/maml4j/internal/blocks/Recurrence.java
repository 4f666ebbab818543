package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.nn.Block;
import ai.djl.nn.recurrent.GRU;
import ai.djl.nn.recurrent.LSTM;
import ai.djl.nn.recurrent.RNN;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.torch.DjlMember;
import org.maml4j.internal.torch.Script;

/**
 * DJL's {@code LSTM}, {@code GRU} or {@code RNN}, cell by cell. DJL's own call starts from float32
 * states, draws its dropout from the global generator, and on a GPU has no second derivative.
 */
final class Recurrence implements Stage {
  private static final Script SCRIPT =
      Script.of(
          """
          def sweep(cell: int, inputs: List[Tensor], w: List[Tensor], index: int, time: int,
                    reverse: bool) -> List[Tensor]:
            x = inputs[0]
            zeros = x.new_zeros([x.size(1 - time), w[1].size(1)])
            h = inputs[1][index] if len(inputs) > 1 else zeros
            c = inputs[2][index] if len(inputs) > 2 else zeros
            b = w[2] if len(w) > 2 else x.new_zeros([w[0].size(0)])
            d = w[3] if len(w) > 2 else b
            outputs = annotate(List[Tensor], [])
            for step in torch.unbind(x.flip([time]) if reverse else x, time):
              if cell == 0:
                h, c = torch.lstm_cell(step, [h, c], w[0], w[1], b, d)
              elif cell == 1:
                h = torch.gru_cell(step, h, w[0], w[1], b, d)
              elif cell == 2:
                h = torch.rnn_tanh_cell(step, h, w[0], w[1], b, d)
              else:
                h = torch.rnn_relu_cell(step, h, w[0], w[1], b, d)
              outputs.append(h)
            y = torch.stack(outputs, time)
            return [y.flip([time]) if reverse else y, h, c]
          """);

  /** The kinds of cell, with their numbers in the script. */
  private enum Cell {
    LSTM(0),
    GRU(1),
    TANH(2),
    RELU(3);

    final int code;

    Cell(int code) {
      this.code = code;
    }
  }

  /**
   * One layer.
   *
   * @param directions for each, the names of the input's and the state's weights, then their biases
   * @param dropout of the layer's input
   */
  private record Level(List<List<String>> directions, Dropout dropout) {}

  private final Cell cell;
  private final List<Level> levels = new ArrayList<>();
  private final int timeAxis;
  private final boolean returnsState;

  Recurrence(Part part, BlockWeights inventory) {
    Block block = part.block();
    cell = cell(block);
    timeAxis = DjlMember.RECURRENT_BATCH_FIRST.<Boolean>read(block) ? 1 : 0;
    returnsState = DjlMember.RECURRENT_RETURNS_STATE.<Boolean>read(block);
    int layers = DjlMember.RECURRENT_LAYERS.read(block);
    float rate = DjlMember.RECURRENT_DROPOUT.read(block);
    for (int layer = 0; layer < layers; layer++) {
      List<List<String>> directions = new ArrayList<>();
      directions.add(weights(block, "l_" + layer, inventory));
      if (DjlMember.RECURRENT_BIDIRECTIONAL.<Boolean>read(block)) {
        directions.add(weights(block, "r_" + layer, inventory));
      }
      levels.add(
          new Level(directions, new Dropout(part.path() + "." + layer, layer == 0 ? 0 : rate)));
    }
  }

  static boolean computes(Block block) {
    return Stream.of(LSTM.class, GRU.class, RNN.class)
        .anyMatch(type -> BlockClasses.computesAs(type, block));
  }

  private static Cell cell(Block block) {
    if (block instanceof RNN) {
      RNN.Activation activation = DjlMember.RNN_ACTIVATION.read(block);
      return activation == RNN.Activation.RELU ? Cell.RELU : Cell.TANH;
    }
    return block instanceof LSTM ? Cell.LSTM : Cell.GRU;
  }

  private static List<String> weights(Block block, String prefix, BlockWeights inventory) {
    return Stream.of("_i2h_WEIGHT", "_h2h_WEIGHT", "_i2h_BIAS", "_h2h_BIAS")
        .limit(DjlMember.RECURRENT_BIASES.<Boolean>read(block) ? 4 : 2)
        .map(suffix -> inventory.name(block.getDirectParameters().get(prefix + suffix)))
        .toList();
  }

  @Override
  public NDList forward(BlockCall pass, NDList inputs) {
    NDArray x = inputs.head();
    NDList hidden = new NDList();
    NDList cells = new NDList();
    for (Level level : levels) {
      NDList given = new NDList(inputs);
      given.set(0, level.dropout().forward(pass.parameters(), x, pass.context()));
      NDList outputs = new NDList();
      for (List<String> names : level.directions()) {
        List<NDArray> weights = pass.parameters().select(names).tensors();
        boolean reverse = !outputs.isEmpty();
        NDList swept =
            SCRIPT.call(
                pass.manager(),
                "sweep",
                cell.code,
                given,
                weights,
                hidden.size(),
                timeAxis,
                reverse);
        outputs.add(swept.get(0));
        hidden.add(swept.get(1));
        cells.add(swept.get(2));
      }
      // NDArrays.concat would cut a single array off from the graph.
      x = outputs.size() == 1 ? outputs.head() : NDArrays.concat(outputs, 2);
    }
    if (!returnsState) {
      return new NDList(x);
    }
    return cell == Cell.LSTM
        ? new NDList(x, NDArrays.stack(hidden), NDArrays.stack(cells))
        : new NDList(x, NDArrays.stack(hidden));
  }
}
