package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Block;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails when a generated file is stale. dev/generate rewrites them. */
class GeneratedFilesTest {
    private static Map<String, String> contents(Path folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .collect(Collectors.toMap(
                            file -> folder.relativize(file).toString(),
                            file -> Unchecked.get(() -> Files.readString(file))));
        }
    }

    private static void assertCurrent(Map<String, String> stored, Map<String, String> fresh) {
        assertThat(fresh).isNotEmpty();
        assertThat(Stream.concat(stored.keySet().stream(), fresh.keySet().stream())
                        .distinct()
                        .filter(name -> !Objects.equals(stored.get(name), fresh.get(name))))
                .as("stale files; run dev/generate")
                .isEmpty();
    }

    @Test
    void theModelsFollowFromTheExternalCrds() throws IOException {
        assertCurrent(contents(Path.of("generated"), ".java"), contents(Path.of("target/fresh-models"), ".java"));
    }

    @Test
    void theCrdsFollowFromTheRecords(@TempDir Path fresh) throws IOException {
        CrdWriter.write(fresh);
        assertCurrent(contents(Path.of("crds"), ".yml"), contents(fresh, ".yml"));
    }

    @Test
    void theApiReferenceFollowsFromTheCrds() throws IOException {
        assertCurrent(
                contents(Path.of("docs/reference"), "api.md"), Map.of("api.md", ApiReference.of(Path.of("crds"))));
    }

    @Test
    void everyFieldIsDescribedAndBounded() throws IOException {
        List<String> faults = new ArrayList<>();
        contents(Path.of("crds"), ".yml")
                .forEach((name, text) ->
                        inspect(name, Sample.yaml(text).at("/spec/versions/0/schema/openAPIV3Schema"), faults));
        assertThat(faults).isEmpty();
    }

    private static void inspect(String path, JsonNode schema, List<String> faults) {
        String bound = schema.has("additionalProperties")
                ? "maxProperties"
                : schema.has("items")
                        ? "maxItems"
                        : schema.path("type").asText("string").equals("string") && !schema.has("enum")
                                ? "maxLength"
                                : null;
        if (bound != null && !schema.has(bound)) {
            faults.add(path + " has no " + bound);
        }
        schema.path("properties").properties().forEach(field -> {
            if (!field.getValue().has("description")) {
                faults.add(path + "." + field.getKey() + " has no description");
            }
            inspect(path + "." + field.getKey(), field.getValue(), faults);
        });
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> inspect(path + "[]", schema.path(key), faults));
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable(named = "UPSTREAM_CRDS", matches = ".+")
    void everyExternalPathAndTypeIsUpstreams() throws IOException {
        Function<Path, Map<String, JsonNode>> schemas =
                folder -> Unchecked.get(() -> contents(folder, ".yaml")).values().stream()
                        .flatMap(Sample::documents)
                        .collect(Collectors.toMap(
                                crd -> crd.at("/metadata/name").asText(),
                                crd -> crd.at("/spec/versions")
                                        .valueStream()
                                        .filter(version ->
                                                version.path("name").asText().equals("v1"))
                                        .findFirst()
                                        .orElseThrow()
                                        .at("/schema/openAPIV3Schema")));
        Map<String, JsonNode> upstream = schemas.apply(Path.of(System.getenv("UPSTREAM_CRDS")));
        schemas.apply(Path.of("crds/external"))
                .forEach((name, schema) -> assertSubset(name, schema, upstream.get(name)));
    }

    private static void assertSubset(String path, JsonNode ours, JsonNode upstream) {
        assertThat(upstream.isObject()).as("%s exists upstream", path).isTrue();
        assertThat(ours.path("type")).as(path).isEqualTo(upstream.path("type"));
        ours.path("properties")
                .properties()
                .forEach(field -> assertSubset(
                        path + "." + field.getKey(),
                        field.getValue(),
                        upstream.path("properties").path(field.getKey())));
        Stream.of("items", "additionalProperties")
                .filter(ours::has)
                .forEach(key -> assertSubset(path + "[]", ours.path(key), upstream.path(key)));
    }

    @Test
    void theManualHasARowForEachBlockedReason() throws IOException {
        assertThat(Files.readString(Path.of("docs/reference/deletion.md")))
                .contains(Block.ADVICE.keySet().stream()
                        .map(reason -> "| `" + reason.word() + "` |")
                        .toList());
    }

    @Test
    void theManualHasARowForEachLabelAndAnnotation() throws IOException {
        List<String> rows = Stream.of(MetadataKeys.class.getFields())
                .map(field -> Unchecked.get(() -> (String) field.get(null)))
                .filter(key ->
                        !Set.of(MetadataKeys.PREFIX, MetadataKeys.OPERATOR).contains(key))
                .map(key -> "| `" + key + "` |")
                .toList();
        assertThat(Files.readString(Path.of("docs/reference/labels-and-annotations.md")))
                .contains(rows);
    }
}
