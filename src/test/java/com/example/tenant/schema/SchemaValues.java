package com.example.tenant.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes values from a CRD's schema alone, with a liking for its edges. */
final class SchemaValues {
    /** Each pattern and rule of the CRDs takes some of these. Many are well-formed and still make no sense. */
    private static final List<String> TEXTS = List.of(
            "",
            "a",
            "app",
            "db",
            "0",
            "1Gi",
            "1e99",
            "1.",
            ".5n",
            "8Ei",
            "1E",
            "99999m",
            "999999h",
            "0s",
            "100%",
            "24h",
            "Deployment",
            "2026-03-01T14:30:00Z",
            "9999-99-99T99:99:99Z",
            "s3://b",
            "https://[::1]:99999/x",
            "10.0.0.1/99",
            "backup-{tenant}",
            "00000000-0000-0000-0000-000000000000",
            "0 2 * * *",
            "FFFFFFFF/FFFFFFFF",
            "F".repeat(24),
            "Ünï \"code\" \u001b[2J",
            "a".repeat(20),
            "a".repeat(253));

    private static final List<String> KEYS = List.of("cpu", "requests.memory", "a..b/c", "example.com/x");
    private static final Pattern MATCHES = Pattern.compile("(!?)self.matches\\('(.*)'\\)");
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Random random;
    private final Map<JsonNode, List<String>> fitting = new java.util.IdentityHashMap<>();

    SchemaValues(Random random) {
        this.random = random;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Has the field at the path, what the schema requires, and now and then more. An empty step is an element. */
    JsonNode of(JsonNode schema, List<String> path) {
        List<String> rest = path.isEmpty() ? path : path.subList(1, path.size());
        if (schema.has("enum")) {
            return pick(schema.path("enum").valueStream().toList());
        }
        String type = schema.path("type").asText(random.nextBoolean() ? "integer" : "string");
        return switch (type) {
            case "boolean" -> NODES.booleanNode(random.nextBoolean());
            case "integer" ->
                NODES.numberNode(
                        random.nextInt(3) == 0
                                ? schema.path("minimum").asLong(Long.MIN_VALUE)
                                : schema.path("maximum").asLong(Long.MAX_VALUE));
            case "string" ->
                NODES.textNode(pick(fitting.computeIfAbsent(
                        schema,
                        key -> TEXTS.stream().filter(text -> fits(text, schema)).toList())));
            case "array" -> NODES.arrayNode().add(of(schema.path("items"), rest));
            default -> object(schema, path, rest);
        };
    }

    private JsonNode object(JsonNode schema, List<String> path, List<String> rest) {
        ObjectNode object = NODES.objectNode();
        if (schema.path("additionalProperties").isObject()) {
            object.set(pick(KEYS), of(schema.path("additionalProperties"), rest));
        }
        schema.path("properties").properties().forEach(field -> {
            boolean aimedAt = !path.isEmpty() && path.get(0).equals(field.getKey());
            if (aimedAt
                    || random.nextInt(6) == 0
                    || schema.path("required")
                            .valueStream()
                            .anyMatch(name -> name.asText().equals(field.getKey()))) {
                object.set(field.getKey(), of(field.getValue(), aimedAt ? rest : List.of()));
            }
        });
        return object;
    }

    private static boolean fits(String text, JsonNode schema) {
        boolean rulesHold = schema.findValuesAsText("rule").stream()
                .flatMap(rule -> MATCHES.matcher(rule).results())
                .allMatch(rule -> has(text, rule.group(2)) == rule.group(1).isEmpty());
        return rulesHold
                && text.length() <= schema.path("maxLength").asInt()
                && has(text, schema.path("pattern").asText());
    }

    private static boolean has(String text, String pattern) {
        return Pattern.compile(pattern).matcher(text).find();
    }

    static Stream<List<String>> leaves(JsonNode schema, List<String> path) {
        Map<String, JsonNode> parts = new TreeMap<>();
        schema.path("properties").properties().forEach(field -> parts.put(field.getKey(), field.getValue()));
        Stream.of("items", "additionalProperties")
                .map(schema::path)
                .filter(JsonNode::isObject)
                .forEach(element -> parts.put("", element));
        return parts.isEmpty()
                ? Stream.of(path)
                : parts.entrySet().stream()
                        .flatMap(part -> leaves(
                                part.getValue(),
                                Stream.concat(path.stream(), Stream.of(part.getKey()))
                                        .toList()));
    }
}
