package org.maml4j.experiments;

import java.nio.file.Path;

/**
 * What an image was taken for.
 *
 * @param label the likeliest class of the support folder
 * @param probability that class's share of a softmax over the support folder's classes
 */
public record Prediction(Path image, String label, double probability) {}
