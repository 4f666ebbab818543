package org.maml4j.tasksets.internal.tables;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Examples as a user's files hold them, counted from 0 through all the files. */
public interface SourceRows {
  /** Counts them. */
  int size();

  /** Returns a row's class, or its group in a regression. */
  String name(int row);

  /** Returns the parent of a row's class, if the data has any. */
  @Nullable String parent(int row);

  /** Returns the file that a row is in. */
  Path file(int row);

  /** Returns a row's number in its file, as messages give it. */
  int number(int row);

  /** Returns a hash of a row's features and target, however they were spelled. */
  long hash(int row);

  /** Says what kinds of values a row has, for the fingerprint. */
  String layout();

  /** Returns a row's features by column, for people to read; none for embeddings. */
  Map<String, String> cells(int row);

  /** Adds a value to a hash, by SplitMix64's step. */
  static long mix(long hash, long value) {
    long mixed = (hash ^ value) + 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
