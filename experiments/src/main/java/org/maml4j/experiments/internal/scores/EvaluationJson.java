package org.maml4j.experiments.internal.scores;

import com.fasterxml.jackson.databind.JsonNode;

/** An evaluation as it is stored: the means after each inner step, and each task's figures. */
public record EvaluationJson(JsonNode json) {}
