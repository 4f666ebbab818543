package org.maml4j.tasksets.internal.images;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Progress;

/**
 * How data is fetched, decoded and split. A null leaves the choice to the data set.
 *
 * @param treatment as the user asked for it, so without turns
 */
public record Loading(
    @Nullable Integer imageSize,
    @Nullable Integer channels,
    boolean offline,
    @Nullable URI mirror,
    Path cacheDir,
    Progress progress,
    boolean skipBadImages,
    boolean vinyalsSplit,
    Treatment treatment) {

  /** Returns the format that was asked for, with the usual one's values where none was. */
  public ImageFormat formatOr(ImageFormat usual) {
    return new ImageFormat(
        Objects.requireNonNullElse(channels, usual.channels()),
        Objects.requireNonNullElse(imageSize, usual.size()));
  }

  /** Returns these settings with every choice of format that was left open made as given. */
  public Loading usually(ImageFormat usual) {
    ImageFormat format = formatOr(usual);
    return new Loading(
        format.size(),
        format.channels(),
        offline,
        mirror,
        cacheDir,
        progress,
        skipBadImages,
        vinyalsSplit,
        treatment);
  }

  /** Returns the treatment of characters, whose classes get quarter turns. */
  public Treatment withTurns() {
    return new Treatment(true, treatment.augment(), treatment.mean(), treatment.deviation());
  }
}
