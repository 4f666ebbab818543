package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.LinkedHashMap;
import java.util.Map;

/** Multiplies each input by its own weight: those of {@code a}, then those of {@code b}. */
final class Product implements Network {
  private final Map<String, PlainArray> weights = new LinkedHashMap<>();

  Product(double[] a, double[] b) {
    weights.put("a", PlainArray.of(a, a.length));
    weights.put("b", PlainArray.of(b, b.length));
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    return weights;
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return x.mul(parameters.get("a").concat(parameters.get("b")));
  }
}
