package org.maml4j.kernels.internal;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Each {@link Transform} in vector code. */
final class VectorTransforms {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private VectorTransforms() {}

  static void input(Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt) {
    int in = walk.fromStep();
    int out = walk.toStep();
    for (int group = 0; group < walk.groups(); group++) {
      int i = fromAt + group * walk.fromNext();
      int j = toAt + group * walk.toNext();
      for (int end = i + walk.channels(); i < end; i += LANES, j += LANES) {
        FloatVector d0 = FloatVector.fromArray(SPECIES, from, i);
        FloatVector d1 = FloatVector.fromArray(SPECIES, from, i + in);
        FloatVector d2 = FloatVector.fromArray(SPECIES, from, i + 2 * in);
        FloatVector d3 = FloatVector.fromArray(SPECIES, from, i + 3 * in);
        FloatVector d4 = FloatVector.fromArray(SPECIES, from, i + 4 * in);
        FloatVector d5 = FloatVector.fromArray(SPECIES, from, i + 5 * in);
        FloatVector even = d4.sub(d2);
        FloatVector odd = d3.sub(d1);
        FloatVector even4 = d4.sub(d2.mul(4));
        FloatVector odd4 = d3.sub(d1.mul(4));
        d0.sub(d2).mul(4).add(even).intoArray(to, j);
        even4.add(odd4).intoArray(to, j + out);
        even4.sub(odd4).intoArray(to, j + 2 * out);
        even.add(odd.add(odd)).intoArray(to, j + 3 * out);
        even.sub(odd.add(odd)).intoArray(to, j + 4 * out);
        d5.sub(d3).sub(odd.mul(4)).intoArray(to, j + 5 * out);
      }
    }
  }

  static void output(Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt) {
    int in = walk.fromStep();
    int out = walk.toStep();
    for (int group = 0; group < walk.groups(); group++) {
      int i = fromAt + group * walk.fromNext();
      int j = toAt + group * walk.toNext();
      for (int end = i + walk.channels(); i < end; i += LANES, j += LANES) {
        FloatVector d0 = FloatVector.fromArray(SPECIES, from, i);
        FloatVector d1 = FloatVector.fromArray(SPECIES, from, i + in);
        FloatVector d2 = FloatVector.fromArray(SPECIES, from, i + 2 * in);
        FloatVector d3 = FloatVector.fromArray(SPECIES, from, i + 3 * in);
        FloatVector d4 = FloatVector.fromArray(SPECIES, from, i + 4 * in);
        FloatVector d5 = FloatVector.fromArray(SPECIES, from, i + 5 * in);
        FloatVector even = d1.add(d2);
        FloatVector odd = d1.sub(d2);
        FloatVector even2 = d3.add(d4);
        FloatVector odd2 = d3.sub(d4);
        d0.add(even).add(even2).intoArray(to, j);
        odd.add(odd2.add(odd2)).intoArray(to, j + out);
        even.add(even2.mul(4)).intoArray(to, j + 2 * out);
        odd.add(odd2.mul(8)).add(d5).intoArray(to, j + 3 * out);
      }
    }
  }

  static void gradient(Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt) {
    int in = walk.fromStep();
    int out = walk.toStep();
    for (int group = 0; group < walk.groups(); group++) {
      int i = fromAt + group * walk.fromNext();
      int j = toAt + group * walk.toNext();
      for (int end = i + walk.channels(); i < end; i += LANES, j += LANES) {
        FloatVector d0 = FloatVector.fromArray(SPECIES, from, i);
        FloatVector d1 = FloatVector.fromArray(SPECIES, from, i + in);
        FloatVector d2 = FloatVector.fromArray(SPECIES, from, i + 2 * in);
        FloatVector d3 = FloatVector.fromArray(SPECIES, from, i + 3 * in);
        FloatVector even = d0.add(d2);
        FloatVector odd = d1.add(d3);
        FloatVector even2 = d0.add(d2.mul(4));
        FloatVector odd2 = d1.add(d1).add(d3.mul(8));
        d0.intoArray(to, j);
        even.add(odd).intoArray(to, j + out);
        even.sub(odd).intoArray(to, j + 2 * out);
        even2.add(odd2).intoArray(to, j + 3 * out);
        even2.sub(odd2).intoArray(to, j + 4 * out);
        d3.intoArray(to, j + 5 * out);
      }
    }
  }
}
