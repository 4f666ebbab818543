package org.maml4j.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Code that was written against release 0.1.0 still compiles and links. */
class ReleasedApiTest {
  private static final String ABSTRACT = "abstract ";

  /** Each type's name, with the indented lines below it. */
  static Stream<Arguments> types() throws IOException {
    Path listing =
        Path.of(System.getProperty("basedir"), "src/test/resources/release-0.1.0/api.txt");
    Map<String, List<String>> types = new LinkedHashMap<>();
    List<String> facts = new ArrayList<>();
    for (String line : Files.readAllLines(listing)) {
      if (line.startsWith(" ")) {
        facts.add(line.strip());
      } else {
        facts = new ArrayList<>();
        types.put(line, facts);
      }
    }
    return types.entrySet().stream().map(type -> Arguments.of(type.getKey(), type.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("types")
  void aTypeKeepsItsMembersAndAsksNoMoreOfImplementers(String name, List<String> released)
      throws ClassNotFoundException {
    Class<?> type = Class.forName(name, false, getClass().getClassLoader());
    Set<String> present = facts(type);

    // An abstract method may gain a body.
    assertThat(released)
        .filteredOn(
            fact -> !present.contains(fact) && !present.contains(fact.replace(ABSTRACT, "")))
        .as("gone from %s, which has %s", name, present)
        .isEmpty();
    assertThat(present)
        .filteredOn(fact -> fact.startsWith(ABSTRACT) && !released.contains(fact))
        .as("newly abstract in %s", name)
        .isEmpty();
  }

  /** What a user can rely on. A line is lost only by a change that can break a user's code. */
  static Set<String> facts(Class<?> type) {
    Set<String> facts = new TreeSet<>();
    String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
    facts.add("is " + access(type.getModifiers()) + kind + variables(type.getTypeParameters()));
    if (type.isRecord()) {
      facts.add("is a record");
    }
    boolean open = !Modifier.isFinal(type.getModifiers()) && !type.isSealed();
    if (open) {
      facts.add("can be extended");
    }
    if (type.isSealed() && !type.isEnum()) {
      facts.add(
          "permits "
              + names(Stream.of(type.getPermittedSubclasses()).map(Class::getName).sorted()));
    }
    if (!type.isInterface() && !Modifier.isAbstract(type.getModifiers())) {
      facts.add("is concrete");
    }
    supertypes(type).forEach(supertype -> facts.add("is a " + supertype.getTypeName()));
    // Inherited members count, so that one may move up.
    Stream.of(
            type.getFields(),
            type.getDeclaredFields(),
            type.getDeclaredConstructors(),
            type.getMethods(),
            type.getDeclaredMethods())
        .<Member>flatMap(Stream::of)
        .filter(member -> !member.isSynthetic() && !access(member.getModifiers()).isEmpty())
        .filter(ReleasedApiTest::isOursToKeep)
        .forEach(member -> facts.add(describe(member, open)));
    facts.removeIf(fact -> fact.contains(".internal.") && !fact.startsWith(ABSTRACT));
    return facts;
  }

  /** The JDK's own members vary with its version; every object has Object's. */
  private static boolean isOursToKeep(Member member) {
    boolean ours = member.getDeclaringClass().getName().startsWith("org.maml4j.");
    return Modifier.isAbstract(member.getModifiers())
        || (ours && !Set.of("equals", "hashCode", "toString").contains(member.getName()));
  }

  private static Stream<Type> supertypes(Class<?> type) {
    Stream<Type> direct =
        Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    Stream<Type> further =
        Stream.concat(
                Stream.<Class<?>>ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .filter(parent -> !parent.isEnum() && parent != Enum.class)
            .flatMap(ReleasedApiTest::supertypes);
    return Stream.concat(direct, further).filter(parent -> parent != Object.class);
  }

  private static String describe(Member member, boolean inOpenType) {
    int modifiers = member.getModifiers();
    String start =
        (Modifier.isAbstract(modifiers) ? ABSTRACT : "")
            + access(modifiers)
            + (Modifier.isStatic(modifiers) ? "static " : "")
            + (Modifier.isFinal(modifiers) && inOpenType ? "final " : "");
    if (member instanceof Field field) {
      return start + field.getGenericType().getTypeName() + " " + field.getName();
    }
    Executable call = (Executable) member;
    String thrown = names(Stream.of(call.getGenericExceptionTypes()).map(Type::getTypeName));
    return start
        + variables(call.getTypeParameters())
        + (call instanceof Method method
            ? method.getGenericReturnType().getTypeName() + " " + call.getName()
            : "new")
        + "("
        + names(Stream.of(call.getGenericParameterTypes()).map(Type::getTypeName))
        + (call.isVarArgs() ? "...)" : ")")
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String access(int modifiers) {
    return Modifier.isPublic(modifiers)
        ? "public "
        : Modifier.isProtected(modifiers) ? "protected " : "";
  }

  private static String variables(TypeVariable<?>[] variables) {
    return Stream.of(variables)
        .map(
            v ->
                "<%s extends %s>"
                    .formatted(v, names(Stream.of(v.getBounds()).map(Type::getTypeName))))
        .collect(Collectors.joining());
  }

  private static String names(Stream<String> names) {
    return names.collect(Collectors.joining(", "));
  }
}
