package org.maml4j.experiments.internal.options;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.maml4j.InputException;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Parses JSON or YAML into a tree whose leaves are the text as it was typed. Each option then reads
 * its own value, so YAML cannot turn the tag {@code no} into false, or the seed {@code 010} into 8.
 */
final class Outline {
  static final String BACKSLASHES = " Between double quotes, write a path with / or \\\\.";

  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .build();
  private static final JsonFactory YAML =
      YAMLFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private Outline() {}

  /** Returns the document's root; an empty document is an empty mapping. */
  static JsonNode parse(String text, boolean json) {
    try (JsonParser parser = (json ? JSON : YAML).createParser(text)) {
      if (parser.nextToken() == null) {
        return NODES.objectNode();
      }
      JsonNode root = value(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "a second document starts here; keep one");
      }
      return root.isNull() ? NODES.objectNode() : root;
    } catch (JsonProcessingException e) {
      throw new InputException(explain(e, text, json), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String explain(JsonProcessingException failure, String text, boolean json) {
    JsonLocation place = failure.getLocation();
    int line = place == null ? 1 : place.getLineNr();
    String problem = failure.getOriginalMessage();
    if (failure.getCause() instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
      line = yaml.getProblemMark().getLine() + 1;
      problem = yaml.getProblem();
    }
    String typed = text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
    String hint = "";
    if (text.indexOf(0) >= 0) {
      hint = " Save it as plain text in UTF-8.";
    } else if (typed.contains("\\")) {
      hint = BACKSLASHES;
    } else if (typed.matches(".*[“”„‘’].*")) {
      hint = " Replace the curly quotes with straight ones.";
    } else if (!json && typed.contains("*")) {
      hint = " A value that starts with * needs quotes.";
    }
    return "It is not valid %s near line %s: %s.%s"
        .formatted(
            json ? "JSON" : "YAML",
            line,
            problem.strip().replaceAll("\\s+", " ").replaceFirst("\\.$", ""),
            hint);
  }

  private static JsonNode value(JsonParser parser) throws IOException {
    if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
      throw new JsonParseException(parser, "aliases are not supported.");
    }
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      ObjectNode mapping = NODES.objectNode();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        mapping.set(key, value(parser));
      }
      return mapping;
    } else if (token == JsonToken.START_ARRAY) {
      ArrayNode items = NODES.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(parser));
      }
      return items;
    }
    boolean empty = token == JsonToken.VALUE_NULL || parser.getText().isEmpty();
    return empty ? NODES.nullNode() : NODES.textNode(parser.getText());
  }
}
