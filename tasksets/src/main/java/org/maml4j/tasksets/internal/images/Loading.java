package org.maml4j.tasksets.internal.images;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Split;

/**
 * How data is fetched, decoded and split. A null leaves the choice to the data set.
 *
 * @param imageWidth where it is not the height, {@code imageSize}
 * @param treatment as the user asked for it, so without turns
 * @param only the one split that is used, if the others are not
 */
public record Loading(
    @Nullable Integer imageSize,
    @Nullable Integer imageWidth,
    @Nullable Integer channels,
    Resize resize,
    boolean offline,
    @Nullable URI mirror,
    Path cacheDir,
    Progress progress,
    boolean skipBadImages,
    String splitScheme,
    Treatment treatment,
    @Nullable OneSplit only) {

  /** Tells whether a split must be present and whole. Any may be the null of data that is dealt. */
  public boolean needs(@Nullable Split split) {
    return only == null || split == null || split == only.split();
  }

  /** Tells whether decoding goes on past unreadable images, as they may not be needed. */
  public boolean toleratesBadImages() {
    return skipBadImages || only != null;
  }

  /** Returns the format that was asked for, with the usual one's values where none was. */
  public ImageFormat formatOr(ImageFormat usual) {
    return new ImageFormat(
        Objects.requireNonNullElse(channels, usual.channels()),
        imageSize == null
            ? usual.extent()
            : new Extent(imageSize, Objects.requireNonNullElse(imageWidth, imageSize)),
        resize);
  }

  /** Returns these settings with every choice of format that was left open made as given. */
  public Loading usually(ImageFormat usual) {
    ImageFormat format = formatOr(usual);
    return new Loading(
        format.extent().height(),
        format.extent().width(),
        format.channels(),
        resize,
        offline,
        mirror,
        cacheDir,
        progress,
        skipBadImages,
        splitScheme,
        treatment,
        only);
  }

  /** Returns the treatment of characters, whose classes get quarter turns. */
  public Treatment withTurns() {
    return new Treatment(true, treatment.augment(), treatment.mean(), treatment.deviation());
  }
}
