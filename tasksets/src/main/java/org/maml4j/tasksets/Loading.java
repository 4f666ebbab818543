package org.maml4j.tasksets;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How data is fetched and decoded. A null leaves the choice to the data set. */
record Loading(
    @Nullable Integer imageSize,
    @Nullable Integer channels,
    boolean offline,
    @Nullable URI mirror,
    Path cacheDir,
    Progress progress) {

  ImageFormat formatOr(ImageFormat usual) {
    return new ImageFormat(
        Objects.requireNonNullElse(channels, usual.channels()),
        Objects.requireNonNullElse(imageSize, usual.size()));
  }
}
