package com.example.tenant.schema;

import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Renders the CRDs as docs/reference/api.md. */
final class ApiReference {
    private final StringBuilder page = new StringBuilder(
            "# API reference\n\nGenerated from the CRDs by `dev/generate`. All kinds are in `tenant.example.com/v1`, and all but the last two are cluster-scoped.\n`kubectl explain` shows the same text.\n");
    private final Map<JsonNode, String> seen = new HashMap<>();

    static String of(Path crds) {
        var reference = new ApiReference();
        for (String plural : List.of(
                "tenants",
                "postgresclasses",
                "tenantarchives",
                "restoredrills",
                "databaseoperations",
                "tenantdatabases",
                "databasecopies",
                "historyqueries")) {
            JsonNode crd = Sample.yaml(
                    Unchecked.get(() -> Files.readString(crds.resolve(plural + ".tenant.example.com-v1.yml"))));
            JsonNode schema = crd.at("/spec/versions/0/schema/openAPIV3Schema");
            reference.seen.clear();
            reference
                    .page
                    .append("\n## ")
                    .append(crd.at("/spec/names/kind").asText())
                    .append("\n\n")
                    .append(schema.path("description").asText())
                    .append("\n\n| Field | Type | Meaning |\n|---|---|---|\n");
            reference.fields("", schema);
        }
        return reference.page.toString();
    }

    /** Environments come last, so that what they share with the Tenant is listed under the Tenant. */
    private void fields(String path, JsonNode schema) {
        schema.path("properties")
                .propertyStream()
                .sorted(Comparator.comparing(field -> field.getKey().equals("environments")))
                .forEach(field -> {
                    JsonNode value = field.getValue();
                    JsonNode element = value.has("items") ? value.path("items") : value;
                    String name = path + field.getKey() + (value.has("items") ? "[]" : "");
                    String earlier =
                            element.has("properties") ? seen.putIfAbsent(element.path("properties"), name) : null;
                    boolean required = schema.path("required")
                            .valueStream()
                            .anyMatch(key -> key.asText().equals(field.getKey()));
                    page.append("| `")
                            .append(name)
                            .append("` | ")
                            .append(earlier != null ? "as `" + earlier + "`" : type(element))
                            .append(required ? ", required" : "")
                            .append(" | ")
                            .append(value.path("description")
                                    .asText()
                                    .replace("<", "&lt;")
                                    .replace("|", "\\|"))
                            .append(" |\n");
                    if (earlier == null) {
                        fields(name + ".", element);
                    }
                });
    }

    private static String type(JsonNode schema) {
        if (schema.has("enum")) {
            return schema.path("enum")
                    .valueStream()
                    .map(choice -> "`" + choice.asText() + "`")
                    .collect(Collectors.joining(", "));
        }
        return schema.has("additionalProperties")
                ? "map of " + type(schema.path("additionalProperties"))
                : schema.path("type").asText("integer or string");
    }
}
