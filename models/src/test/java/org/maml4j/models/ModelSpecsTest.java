package org.maml4j.models;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.maml4j.Network;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.Mlp;
import org.maml4j.models.internal.OmniglotCnn;
import org.maml4j.models.internal.OmniglotFc;
import org.maml4j.models.internal.ReptileCnn;
import org.maml4j.models.internal.ResNet12;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

class ModelSpecsTest {
  private record Run(Shape input, int outputs, int width) implements ModelSpec.Request {
    @Override
    public <T> T get(Hyperparameter<T> option) {
      return option.usual();
    }
  }

  @Test
  void eachBuildsItsNamedNetworkAtTheWidthThatItPrefers() {
    Shape grey = new Shape(1, 28, 28);
    Shape colour = new Shape(3, 84, 84);
    assertBuilds(OmniglotFc.SPEC, grey, 5, Models.omniglotFc(5));
    assertBuilds(OmniglotCnn.SPEC, grey, 5, Models.omniglotCnn(5));
    assertBuilds(Cnn4.SPEC, colour, 5, Models.cnn4(5));
    assertBuilds(ResNet12.SPEC, colour, 5, Models.resnet12(5));
    assertBuilds(Mlp.SPEC, new Shape(1), 1, Models.mlp());
  }

  @Test
  void reptilesHeadReadsEachPositionThatFourStridesLeave() {
    // 28 → 14 → 7 → 4 → 2, and 33 → 17 → 9 → 5 → 3.
    assertThat(shapes(ReptileCnn.SPEC.create(new Run(new Shape(1, 28, 28), 5, 64))))
        .endsWith(new Shape(5, 2 * 2 * 64), new Shape(5));
    assertThat(shapes(ReptileCnn.SPEC.create(new Run(new Shape(3, 33, 16), 2, 4))))
        .endsWith(new Shape(2, 3 * 1 * 4), new Shape(2));
  }

  private static void assertBuilds(ModelSpec spec, Shape input, int outputs, Network named) {
    int width = (Integer) spec.defaults().get("width").value();
    Network built = spec.create(new Run(input, outputs, width));
    assertThat(shapes(built)).as(spec.name()).isEqualTo(shapes(named));
    assertThat(spec.has(Trait.BATCH_NORM)).isEqualTo(!named.norms().isEmpty());
    assertThat(spec.has(Trait.DENSE))
        .isEqualTo(shapes(named).stream().allMatch(shape -> shape.dimension() < 4));
  }

  private static List<Shape> shapes(Network network) {
    return ((Sequence) network)
        .layers().stream()
            .flatMap(Operation::parts)
            .flatMap(part -> part.parameters().stream())
            .map(Operation.Declaration::shape)
            .toList();
  }
}
