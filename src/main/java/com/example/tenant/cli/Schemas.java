package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Form;
import com.example.tenant.model.Json;
import com.example.tenant.model.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelOptionalLibrary;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks an object against its CRD without a cluster: the schema, and the CEL rules that need no earlier version. */
final class Schemas {
    private static final Map<String, String> UPPER_BOUNDS =
            Map.of("maxLength", "characters", "maxItems", "entries", "maxProperties", "keys");

    private final CelOptions options = CelOptions.current()
            .enableOptionalSyntax(true)
            .enableRegexPartialMatch(true)
            .build();
    private final CelCompiler compiler = CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(options)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addLibraries(CelOptionalLibrary.INSTANCE)
            .addVar("self", SimpleType.DYN)
            .build();
    private final CelRuntime runtime = CelRuntimeFactory.standardCelRuntimeBuilder()
            .setOptions(options)
            .addLibraries(CelOptionalLibrary.INSTANCE)
            .build();
    private final Map<String, CelRuntime.Program> programs = new HashMap<>();
    private final Map<Class<?>, JsonNode> schemas = new HashMap<>();

    /** Throws a {@link Problem} that lists what is wrong. */
    <T extends HasMetadata> T read(ObjectNode document, Class<T> type) {
        String label = document.path("kind").asText() + " "
                + document.at("/metadata/name").asText("without a name");
        List<String> faults = new ArrayList<>();
        if (!document.path("kind").asText().equals(HasMetadata.getKind(type))
                || !document.path("apiVersion").asText().equals(HasMetadata.getApiVersion(type))) {
            faults.add(
                    "write kind: " + HasMetadata.getKind(type) + " and apiVersion: " + HasMetadata.getApiVersion(type));
        } else if (!document.at("/metadata/name").asText().matches(requireNonNull(Form.OBJECT_NAME.pattern()))) {
            faults.add("metadata.name: write lower-case letters, digits, hyphens and dots");
        } else {
            document.remove("status");
            check("", document, schemas.computeIfAbsent(type, key -> schema(type)), faults);
        }
        if (!faults.isEmpty()) {
            throw new Problem("InvalidObject", label + ": " + String.join("; ", faults));
        }
        return Json.as(document, type);
    }

    private static JsonNode schema(Class<? extends HasMetadata> type) {
        InputStream crd = requireNonNull(
                Schemas.class.getResourceAsStream("/crds/" + HasMetadata.getFullResourceName(type) + "-v1.yml"));
        return Manifests.read("-", crd).get(0).at("/spec/versions/0/schema/openAPIV3Schema");
    }

    private void check(String path, JsonNode value, JsonNode schema, List<String> faults) {
        int before = faults.size();
        Consumer<String> fault = advice -> faults.add(path.isEmpty() ? advice : path.substring(1) + ": " + advice);
        String type = schema.path("type").asText("integer or string");
        if (!type.contains(
                value.isTextual()
                        ? "string"
                        : value.isIntegralNumber()
                                ? "integer"
                                : value.getNodeType().name().toLowerCase(Locale.ROOT))) {
            fault.accept("write a value of type " + type
                    + (type.contains("string") && value.isValueNode() ? ", in quotes" : ""));
            return;
        }
        checkBounds(value, schema, fault);
        if (value instanceof ObjectNode object
                && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            object.removeNulls();
            schema.path("required")
                    .valueStream()
                    .filter(key -> !value.has(key.asText()))
                    .forEach(key -> fault.accept(key.asText() + " is required"));
            for (var field : value.properties()) {
                JsonNode known = schema.has("additionalProperties")
                        ? schema.path("additionalProperties")
                        : schema.path("properties").path(field.getKey());
                if (!known.isMissingNode()) {
                    check(path + "." + field.getKey(), field.getValue(), known, faults);
                } else if (!path.isEmpty()
                        || !Set.of("apiVersion", "kind", "metadata").contains(field.getKey())) {
                    fault.accept("unknown field " + field.getKey());
                }
            }
        } else if (value.isArray()) {
            IntStream.range(0, value.size())
                    .forEach(i -> check(path + "[" + i + "]", value.path(i), schema.path("items"), faults));
        }
        if (faults.size() == before) {
            schema.path("x-kubernetes-validations")
                    .valueStream()
                    .filter(rule -> !rule.path("rule").asText().contains("oldSelf")
                            && !Objects.equals(evaluate(rule.path("rule").asText(), value), true))
                    .forEach(rule -> fault.accept(
                            rule.has("messageExpression")
                                    ? evaluate(rule.path("messageExpression").asText(), value)
                                            .toString()
                                    : rule.path("message").asText()));
        }
    }

    private static void checkBounds(JsonNode value, JsonNode schema, Consumer<String> fault) {
        int size = value.isTextual()
                ? value.asText().codePointCount(0, value.asText().length())
                : value.size();
        UPPER_BOUNDS.forEach((keyword, unit) -> {
            if (size > schema.path(keyword).asInt(Integer.MAX_VALUE) && !schema.has("enum")) {
                fault.accept("write at most " + schema.path(keyword) + " " + unit);
            }
        });
        if (size < schema.path("minItems").asInt()) {
            fault.accept("write at least " + schema.path("minItems") + " entry");
        }
        if (value.isNumber()
                && (value.asDouble() < schema.path("minimum").asDouble(-Double.MAX_VALUE)
                        || value.asDouble() > schema.path("maximum").asDouble(Double.MAX_VALUE))) {
            fault.accept(value + " is out of range; write "
                    + (value.asDouble() > schema.path("maximum").asDouble(Double.MAX_VALUE)
                            ? "at most " + schema.path("maximum").asLong()
                            : "at least " + schema.path("minimum").asLong()));
        }
        if (schema.has("enum") && schema.path("enum").valueStream().noneMatch(value::equals)) {
            fault.accept("write one of " + schema.path("enum"));
        }
        if (value.isTextual()
                && schema.has("pattern")
                && !value.asText().matches(schema.path("pattern").asText())) {
            fault.accept(value + " should match " + schema.path("pattern").asText());
        }
        String key = schema.at("/x-kubernetes-list-map-keys/0").textValue();
        if (key != null
                && value.valueStream().map(entry -> entry.path(key)).distinct().count() < size) {
            fault.accept("two entries have the same " + key);
        }
    }

    private Object evaluate(String rule, JsonNode value) {
        try {
            if (!programs.containsKey(rule)) {
                programs.put(rule, runtime.createProgram(compiler.compile(rule).getAst()));
            }
            return requireNonNull(programs.get(rule)).eval(Map.of("self", plain(value)));
        } catch (CelValidationException | CelEvaluationException e) {
            throw new IllegalStateException("the rule " + rule + " cannot be evaluated", e);
        }
    }

    /** As the API server shows a value to CEL. */
    private static Object plain(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .collect(Collectors.toMap(
                            field -> field.getKey().equals("namespace") ? "__namespace__" : field.getKey(),
                            field -> plain(field.getValue())));
        }
        if (value.isArray()) {
            return value.valueStream().map(Schemas::plain).toList();
        }
        return value.isBoolean()
                ? (Object) value.asBoolean()
                : value.isNumber() ? (Object) value.asLong() : value.asText();
    }
}
