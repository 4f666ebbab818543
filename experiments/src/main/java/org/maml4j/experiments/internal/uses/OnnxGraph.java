package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.PlainArray;

/** Builds an ONNX model of operator set 13. The numbers of the fields are those of onnx.proto. */
final class OnnxGraph {
  private static final int IR_VERSION = 7;
  private static final int OPERATOR_SET = 13;
  private static final int FLOAT = 1;
  private static final int INT64 = 7;

  private final Message graph = new Message().add(2, "maml4j");
  private int values;

  /** A protocol buffer under construction. */
  private static final class Message {
    private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

    Message add(int number, Object value) {
      UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
      if (value instanceof Float real) {
        field.addFixed32(Float.floatToIntBits(real));
      } else if (value instanceof Number whole) {
        field.addVarint(whole.longValue());
      } else if (value instanceof Message message) {
        field.addLengthDelimited(message.fields.build().toByteString());
      } else if (value instanceof ByteBuffer bytes) {
        field.addLengthDelimited(ByteString.copyFrom(bytes));
      } else {
        field.addLengthDelimited(ByteString.copyFromUtf8((String) value));
      }
      fields.mergeField(number, field.build());
      return this;
    }

    Message addAll(int number, List<?> items) {
      items.forEach(item -> add(number, item));
      return this;
    }
  }

  /** Adds a tensor, as float32 unless it holds whole numbers, and returns its name. */
  String constant(PlainArray value) {
    String name = "value" + values++;
    boolean real = value.type().isFloating();
    PlainArray stored = real ? PlainArray.of(value.toFloats(), value.shape().getShape()) : value;
    graph.add(
        5,
        new Message()
            .addAll(1, Arrays.stream(value.shape().getShape()).boxed().toList())
            .add(2, real ? FLOAT : INT64)
            .add(8, name)
            .add(9, stored.bytes()));
    return name;
  }

  /** Adds an operator without attributes, and returns the name of its output. */
  String node(String operator, String... inputs) {
    return node(operator, Map.of(), List.of(inputs));
  }

  /** Takes attributes that are Floats, Integers or lists of Integers. */
  String node(String operator, Map<String, Object> attributes, List<String> inputs) {
    return named("value" + values++, operator, attributes, inputs);
  }

  private String named(
      String output, String operator, Map<String, Object> attributes, List<String> inputs) {
    Message node = new Message().addAll(1, inputs).add(2, output).add(4, operator);
    new TreeMap<>(attributes).forEach((name, value) -> node.add(5, attribute(value).add(1, name)));
    graph.add(1, node);
    return output;
  }

  /** Field 20 names the type. */
  private static Message attribute(Object value) {
    if (value instanceof List<?> numbers) {
      return new Message().addAll(8, numbers).add(20, 7);
    }
    return value instanceof Float
        ? new Message().add(2, value).add(20, 1)
        : new Message().add(3, value).add(20, 2);
  }

  /** Declares an input of any number of examples, and returns its name. */
  String input(String name, Shape example) {
    graph.add(11, batchOf(name, example));
    return name;
  }

  /** Declares a value as an output. */
  void output(String name, String value, Shape example) {
    graph.add(12, batchOf(named(name, "Identity", Map.of(), List.of(value)), example));
  }

  private static Message batchOf(String name, Shape example) {
    Message shape = new Message().add(1, new Message().add(2, "examples"));
    Arrays.stream(example.getShape()).forEach(size -> shape.add(1, new Message().add(1, size)));
    Message tensor = new Message().add(1, FLOAT).add(2, shape);
    return new Message().add(1, name).add(2, new Message().add(1, tensor));
  }

  void writeTo(OutputStream out, Map<String, String> metadata) throws IOException {
    Message model =
        new Message()
            .add(1, IR_VERSION)
            .add(2, "maml4j")
            .add(7, graph)
            .add(8, new Message().add(2, OPERATOR_SET));
    new TreeMap<>(metadata)
        .forEach((key, value) -> model.add(14, new Message().add(1, key).add(2, value)));
    model.fields.build().writeTo(out);
  }
}
