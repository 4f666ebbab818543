package org.maml4j.formats.internal.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;

/** The expected values are those of Python's hashlib.sha256. */
class ContentHashTest {
  @Test
  void weightsAreHashedByNameAsALineAndTheirBytes() {
    // b"aF32[2]\n" + pack("<2f", 1, 2) + b"bI64[1]\n" + pack("<q", 3)
    Map<String, PlainArray> weights =
        Map.of("b", PlainArray.of(new long[] {3}, 1), "a", PlainArray.of(new float[] {1, 2}, 2));
    assertThat(ContentHash.ofWeights(weights))
        .isEqualTo("06271f67354d9b41480dcc23914ba767993a564b03871145f94522f0d90a189f");
  }

  @Test
  void aRequestIsHashedAsOneLineOfJson() {
    // b'request={"ways":5}\n'
    assertThat(ContentHash.ofRequest(Map.of("ways", 5))).isEqualTo("464d801f36591773");
  }
}
