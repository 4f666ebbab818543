package org.maml4j.tasksets;

/**
 * A random change to each image of a training task, support and query alike. It follows from the
 * seed and the task's number. Validation and test tasks are never augmented.
 */
public enum Augmentation {
  /** Pads each side with an eighth of the size in black, and crops to the old size at random. */
  CROP,
  /** Mirrors half of the images from left to right. */
  FLIP,
  /** Scales saturation, contrast and brightness, each by a factor between 0.6 and 1.4. */
  JITTER,
  /** Turns, slants, stretches, moves and bends the image a little, as handwriting varies. */
  WARP
}
