package org.maml4j.tasksets.internal.text;

import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Weighs {@link Ngrams} by (1 + ln count) × (1 + ln((1 + texts) / (1 + texts with it))), and scales
 * a text to unit length.
 *
 * @param idf the second factor for each bucket, in unsigned twelfths, which keeps it small to store
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TfIdf(byte[] idf) {
  private static final int STEPS = 12;
  private static final double[] TF =
      IntStream.range(0, 256).mapToDouble(count -> 1 + StrictMath.log(count)).toArray();

  /** Counts in how many of these texts each bucket is filled. */
  public static TfIdf fit(List<int[]> texts, int buckets) {
    int[] having = new int[buckets];
    for (int[] text : texts) {
      for (int entry : text) {
        having[Ngrams.bucket(entry)]++;
      }
    }
    byte[] idf = new byte[buckets];
    for (int i = 0; i < buckets; i++) {
      idf[i] =
          (byte) Math.round(STEPS * (1 + StrictMath.log((1.0 + texts.size()) / (1 + having[i]))));
    }
    return new TfIdf(idf);
  }

  /** Writes a text's features from a place on, where all values are still 0. */
  public void write(int[] text, FloatBuffer out, int from) {
    double squares = 0;
    for (int entry : text) {
      squares += weight(entry) * weight(entry);
    }
    double length = Math.sqrt(squares);
    for (int entry : text) {
      out.put(from + Ngrams.bucket(entry), (float) (weight(entry) / length));
    }
  }

  private double weight(int entry) {
    return TF[Ngrams.times(entry)] * Byte.toUnsignedInt(idf[Ngrams.bucket(entry)]);
  }
}
