package org.maml4j.kernels.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.maml4j.kernels.internal.Workspace.Scope;

class WorkspaceTest {
  @Property(tries = 50, seed = "1")
  void workThatRepeatsGetsTheSameArraysAndNoTwoAtOnce(
      @ForAll List<@IntRange(max = 5000) Integer> lengths) {
    Workspace workspace = new Workspace(new ScalarKernels());
    List<float[]> first;
    try (Scope scope = workspace.scope()) {
      first = lengths.stream().map(scope::take).toList();
    }
    try (Scope scope = workspace.scope()) {
      List<float[]> second = lengths.stream().map(scope::take).toList();
      // Arrays are equal only to themselves here.
      assertThat(second.equals(first)).isTrue();
      assertThat(Set.copyOf(second).size()).isEqualTo(lengths.size());
      for (int i = 0; i < lengths.size(); i++) {
        assertThat(second.get(i).length)
            .isBetween(lengths.get(i) + 4, (lengths.get(i) + 32) * 9 / 8);
      }
    }
  }
}
