package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Form;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks an object against its CRD without a cluster. */
public final class Schemas {
    private final SchemaRegistry registry = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_4,
            builder -> builder.schemaRegistryConfig(SchemaRegistryConfig.builder()
                    .pathType(PathType.LEGACY)
                    // Java's $ would let a final line break through, which the API server refuses.
                    .regularExpressionFactory(regex -> Pattern.compile(regex).asMatchPredicate()::test)
                    .build()));
    private final ValidationRules rules = new ValidationRules();
    private final Map<Class<?>, Schema> schemas = new HashMap<>();

    /** Throws a {@link Problem} that lists what is wrong. */
    public <T extends HasMetadata> T read(ObjectNode document, Class<T> type) {
        List<String> faults = faults(document, type);
        if (!faults.isEmpty()) {
            throw new Problem(document.path("kind").asText() + " "
                    + document.at("/metadata/name").asText("without a name") + ": "
                    + String.join("; ", faults));
        }
        return Json.as(document, type);
    }

    private List<String> faults(ObjectNode document, Class<? extends HasMetadata> type) {
        if (!document.path("kind").asText().equals(HasMetadata.getKind(type))
                || !document.path("apiVersion").asText().equals(HasMetadata.getApiVersion(type))) {
            return List.of(
                    "write kind: " + HasMetadata.getKind(type) + " and apiVersion: " + HasMetadata.getApiVersion(type));
        }
        if (!Form.OBJECT_NAME.matches(document.at("/metadata/name").asText())) {
            return List.of("metadata.name: write lower-case letters, digits, hyphens and dots");
        }
        document.remove("status");
        Json.dropNulls(document);
        Schema schema = schemas.computeIfAbsent(type, key -> load(type));
        List<String> faults =
                schema.validate(document.deepCopy().without(List.of("apiVersion", "kind", "metadata"))).stream()
                        .map(error ->
                                fault(error.getInstanceLocation().toString().substring(1), advice(error)))
                        .distinct()
                        .toList();
        return faults.isEmpty() ? rules.faults("", document, schema.getSchemaNode()) : faults;
    }

    static String fault(String path, String advice) {
        return path.isEmpty() ? advice : path.substring(1) + ": " + advice;
    }

    private Schema load(Class<? extends HasMetadata> type) {
        InputStream crd = requireNonNull(
                Schemas.class.getResourceAsStream("/crds/" + HasMetadata.getFullResourceName(type) + "-v1.yml"));
        JsonNode schema = Manifests.read("-", crd).get(0).at("/spec/versions/0/schema/openAPIV3Schema");
        refuseUnknownFields(schema);
        return registry.getSchema(schema);
    }

    /** Matches kubectl's strict validation. */
    private static void refuseUnknownFields(JsonNode schema) {
        if (schema instanceof ObjectNode object
                && schema.has("properties")
                && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            object.put("additionalProperties", false);
        }
        schema.path("properties").forEach(Schemas::refuseUnknownFields);
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .map(schema::get)
                .forEach(Schemas::refuseUnknownFields);
    }

    private static String advice(com.networknt.schema.Error error) {
        JsonNode expected = error.getSchemaNode();
        JsonNode value = error.getInstanceNode();
        return switch (error.getKeyword()) {
            case "type" -> {
                String type = error.getEvaluationPath().contains("anyOf") ? "integer or string" : expected.asText();
                yield "write a value of type " + type
                        + (type.contains("string") && value.isValueNode() ? ", in quotes" : "");
            }
            case "required" -> error.getProperty() + " is required";
            case "additionalProperties" -> "unknown field " + error.getProperty();
            case "enum" -> "write one of " + expected;
            case "pattern" -> value + " should match " + expected.asText();
            case "maximum" -> value + " is out of range; write at most " + expected.asLong();
            case "minimum" -> value + " is out of range; write at least " + expected.asLong();
            default -> error.getMessage();
        };
    }
}
