package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.maml4j.InputException;

/** What DJL or libtorch threw, with the layer in which it happened. */
final class BlockFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Pattern MISFIT =
      Pattern.compile("(?i)dimension(?! -)|layout|\\bsize|shapes|channel");

  private final String reason;
  private final boolean misfit;

  BlockFailure(Part part, Shape[] inputs, RuntimeException cause) {
    super(
        "The block %s cannot run on %s"
            .formatted(
                part,
                Arrays.stream(inputs).map(Shape::toString).collect(Collectors.joining(" and "))),
        cause);
    // libtorch gives the cause in its last line.
    String said =
        Objects.requireNonNullElse(cause.getMessage(), cause.toString())
            .strip()
            .replaceAll("(?s).*\\n|\\.$", "");
    // DJL meets a missing axis in Shape, and a missing array in a list.
    boolean outOfBounds = cause instanceof IndexOutOfBoundsException;
    boolean lacksAxis =
        outOfBounds
            && Arrays.stream(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Shape.class.getName()));
    boolean lacksArray = outOfBounds && !lacksAxis && said.endsWith("for length " + inputs.length);
    misfit =
        lacksAxis
            || (MISFIT.matcher(said).find()
                && !said.matches(".*(Initializer|out of bounds for dim).*"));
    if (lacksArray) {
      reason = "it takes more arrays than that. Put a block before it that makes them";
    } else {
      reason =
          cause instanceof UnsupportedOperationException && !misfit ? lacking(part, said) : said;
    }
  }

  private static String lacking(Part part, String said) {
    return part.tree()
        .filter(
            inner ->
                MissingLayers.includes(inner.block()) && !MissingLayers.isSparse(inner.block()))
        .findFirst()
        .map(
            inner ->
                "DJL's PyTorch engine lacks %s, which runs only directly in a SequentialBlock or ParallelBlock. Put it in one"
                    .formatted(inner))
        .orElse(
            "DJL's PyTorch engine lacks an operation of it (%s). Use another layer"
                .formatted(said));
  }

  /** Does a layer's work, and names the layer if that fails. */
  static <T> T naming(Part part, NDList inputs, Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException | BlockFailure named) {
      throw named;
    } catch (RuntimeException e) {
      throw new BlockFailure(part, inputs.getShapes(), e);
    }
  }

  /** Tells whether the layer wanted indices, such as tokens, and got real numbers. */
  boolean wantsIndices() {
    return reason.contains("'indices'");
  }

  /** Returns the error for a failure in {@code Network.of}. */
  InputException inTrial(Shape example) {
    return explained(
        misfit
            ? " It was tried on two examples of the shape %s. Check that this is one example's, without the batch's axis, and that the layers fit each other."
                .formatted(example)
            : "");
  }

  /** Returns the error for a failure on a batch, where the trial on examples of a shape passed. */
  InputException on(NDArray batch, Shape example) {
    if (misfit && !batch.getShape().slice(1).equals(example)) {
      return explained(
          " The network was built for examples of the shape %s, and got a batch of %s."
              .formatted(example, batch.getShape()));
    }
    return explained(
        reason.contains("Double") || reason.contains("double")
            ? " Use float32, or have the block make its own arrays in its input's type."
            : "");
  }

  private InputException explained(String advice) {
    return new InputException(getMessage() + ": " + reason + "." + advice, this);
  }
}
