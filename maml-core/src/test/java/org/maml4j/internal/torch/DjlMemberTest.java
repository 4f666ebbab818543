package org.maml4j.internal.torch;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DjlMemberTest {
  /** The lookup itself throws unless a field has its type, and a call its parameters. */
  @ParameterizedTest
  @EnumSource
  void existsWithItsTypeAndIsStillNotPublic(DjlMember wanted) {
    Member member = (Member) wanted.find();
    assertThat(Modifier.isPublic(member.getModifiers())).isFalse();
    if (member instanceof Method method) {
      assertThat(method.getReturnType()).isEqualTo(long.class);
    }
  }
}
