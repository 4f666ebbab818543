package org.maml4j.tasksets;

/** Hears how opening a data set goes. It is called only on the thread that opens it. */
public interface Progress {
  /** Ignores everything. */
  Progress SILENT =
      new Progress() {
        @Override
        public void update(String activity, long done, long total) {}

        @Override
        public void warn(String message) {}
      };

  /**
   * Reports on a slow activity. Its last report, if it succeeds, has {@code done == total}; a
   * download that is tried again starts again from 0.
   *
   * @param activity such as "Downloading images_background.zip", in bytes, or "Decoding omniglot",
   *     in images
   * @param total -1 while it is unknown
   */
  void update(String activity, long done, long total);

  /** Reports a problem that was worked around. */
  void warn(String message);
}
