package org.maml4j.spec;

import ai.djl.ndarray.types.Shape;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.maml4j.Network;

/**
 * The declaration of a network for {@code --model}.
 *
 * <pre>{@code
 * ModelSpec.of("mine", run -> Models.cnn4(run.input(), run.outputs(), run.width()))
 *     .with(Trait.LAYERED, Trait.BATCH_NORM)
 *     .prefer("width", 16);
 * }</pre>
 */
public final class ModelSpec extends Spec<ModelSpec> {
  private final Function<Request, Network> factory;
  private Map<String, String> aliases = Map.of();
  private Map<String, String> torchNames = Map.of();

  /** What a network is built for. Runs implement it, and later versions add to it. */
  public interface Request extends Hyperparameter.Values {
    /** Returns the shape of one example. */
    Shape input();

    /** Returns the ways, or the size of a regression's target. */
    int outputs();

    /** Returns {@code --width}, for a {@link Trait#LAYERED} network that prefers one. */
    int width();
  }

  private ModelSpec(String name, Function<Request, Network> factory) {
    super(name);
    this.factory = factory;
  }

  /** Declares a network. The run adds dropout and sets the precision. */
  public static ModelSpec of(String name, Function<Request, Network> factory) {
    return new ModelSpec(name, factory);
  }

  /** Says that PyTorch lists the parameters with this prefix a second time, under another. */
  public ModelSpec alias(String prefix, String other) {
    Map<String, String> all = new LinkedHashMap<>(aliases);
    all.put(prefix, other);
    ModelSpec copy = copy();
    copy.aliases = Collections.unmodifiableMap(all);
    return copy;
  }

  /** Returns each such prefix with its other spelling, which {@code --init} and exports heed. */
  public Map<String, String> aliases() {
    return aliases;
  }

  /**
   * Gives the prefixes of names that are others in the model's PyTorch counterpart. {@code --init}
   * reads those in a {@code torch.save} file, and {@code export} writes them to one.
   */
  public ModelSpec withTorchNames(Map<String, String> prefixes) {
    ModelSpec copy = copy();
    copy.torchNames = Collections.unmodifiableMap(new TreeMap<>(prefixes));
    return copy;
  }

  /** Returns PyTorch's prefix for each of the model's that differs from it. */
  public Map<String, String> torchNames() {
    return torchNames;
  }

  /** Builds the network. */
  public Network create(Request run) {
    return factory.apply(run);
  }
}
