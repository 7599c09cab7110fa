package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Checks what Kubernetes adds to JSON Schema: unique list keys, and the CEL rules that do not use oldSelf. */
final class ValidationRules {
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

    /** The value must match the schema's structure. A node's rules run only if all its children are valid. */
    List<String> faults(String path, JsonNode value, JsonNode schema) {
        List<String> faults = new ArrayList<>();
        JsonNode mapValues = schema.path("additionalProperties");
        value.forEachEntry((name, field) -> {
            JsonNode fieldSchema =
                    mapValues.isObject() ? mapValues : schema.path("properties").path(name);
            faults.addAll(faults(path + "." + name, field, fieldSchema));
        });
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            faults.addAll(faults(path + "[" + i + "]", value.path(i), schema.path("items")));
        }
        String key = schema.at("/x-kubernetes-list-map-keys/0").textValue();
        if (key != null
                && value.valueStream().map(entry -> entry.path(key)).distinct().count() < value.size()) {
            faults.add(Schemas.fault(path, "two entries have the same " + key));
        }
        if (!faults.isEmpty()) {
            return faults;
        }
        for (JsonNode rule : schema.path("x-kubernetes-validations")) {
            String test = rule.path("rule").asText();
            if (!test.contains("oldSelf") && !Objects.equals(evaluate(test, value), true)) {
                Object message = rule.has("messageExpression")
                        ? evaluate(rule.path("messageExpression").asText(), value)
                        : rule.path("message").asText();
                faults.add(Schemas.fault(path, message.toString()));
            }
        }
        return faults;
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

    /** Converts a value to the form in which the API server passes it to CEL. */
    private static Object plain(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .collect(Collectors.toMap(
                            field -> field.getKey().equals("namespace") ? "__namespace__" : field.getKey(),
                            field -> plain(field.getValue())));
        }
        if (value.isArray()) {
            return value.valueStream().map(ValidationRules::plain).toList();
        }
        return value.isBoolean()
                ? (Object) value.asBoolean()
                : value.isNumber() ? (Object) value.asLong() : value.asText();
    }
}
