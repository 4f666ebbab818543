package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.util.List;

/** What a pickle's names and calls stand for. No dialect runs anything that a pickle names. */
interface PickleDialect {
  /** Returns what stands for a Python class or function. */
  Object named(String module, String name) throws IOException;

  /** Returns what stands for the result of a call. */
  Object call(Object callee, List<?> arguments) throws IOException;

  /** Gives an object the state that a BUILD instruction carries. */
  void build(Object target, Object state) throws IOException;

  /** Returns what stands for data that is kept outside the pickle. */
  Object persistent(Object id) throws IOException;

  /** Returns what stands for a value that is never read, such as a set, or refuses it. */
  Object unread(String what) throws IOException;
}
