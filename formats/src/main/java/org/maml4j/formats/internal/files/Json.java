package org.maml4j.formats.internal.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON, strictly. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  private Json() {}

  /** Writes maps, lists, text and numbers on one line of ASCII. */
  public static String line(Object value) {
    return write(value, false);
  }

  /** Writes a value for people to read, with a line break at the end. */
  public static String indented(Object value) {
    return write(value, true) + "\n";
  }

  private static String write(Object value, boolean indent) {
    try {
      return (indent ? MAPPER.writerWithDefaultPrettyPrinter() : MAPPER.writer())
          .writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses one value, and refuses a repeated key or anything after the value. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    return MAPPER.readTree(text);
  }

  /** Turns an object into maps, lists, text and numbers. */
  public static Map<String, Object> toMap(JsonNode object) {
    return MAPPER.convertValue(object, new TypeReference<Map<String, Object>>() {});
  }

  /** Turns maps and lists that were read from JSON into a record. */
  public static <T> T convert(Object value, Class<T> type) {
    return MAPPER.convertValue(value, type);
  }

  /** Returns an empty object. */
  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Returns a value as it would be read back, so that it equals what was stored earlier. */
  public static JsonNode tree(@Nullable Object value) {
    return value == null ? MAPPER.nullNode() : parseOrMissing(line(value));
  }

  /** Parses text that may be cut short or damaged, and is then a missing node. */
  public static JsonNode parseOrMissing(String text) {
    try {
      return parse(text);
    } catch (JsonProcessingException e) {
      return MAPPER.missingNode();
    }
  }

  /** Reads a record. Keys that a later version added are passed over. */
  public static <T> T read(String text, Class<T> type) throws JsonProcessingException {
    return MAPPER
        .readerFor(type)
        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
        .readValue(text);
  }
}
