package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Api;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveRecord;
import com.example.tenant.archive.FoundArchive;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds today's schemas and models against each release's CRDs and stored objects. */
class CompatibilityIT {
    private static final Path RELEASES = Path.of("src/test/resources/compatibility");
    private static final String SCHEMA = "/spec/versions/0/schema/openAPIV3Schema";
    /** In the schema only so that writing them can be refused with advice. */
    private static final List<String> NEVER_STORED =
            List.of(".spec.postgres.adopt", ".spec.postgres.restoreFrom", ".spec.environments[].postgres.clusterName");

    private static ControlPlane plane;

    @BeforeAll
    static void install() {
        plane = new ControlPlane();
        plane.kubectl().installWithoutDeployment();
    }

    @AfterAll
    static void stop() {
        plane.close();
    }

    static Stream<Path> releasedCrds() {
        return Stream.of(RELEASES.toFile().listFiles())
                .flatMap(release -> Stream.of(new File(release, "crds").listFiles()))
                .map(File::toPath)
                .sorted();
    }

    private static JsonNode read(Path file) {
        return Sample.yaml(Unchecked.get(() -> Files.readString(file)));
    }

    /** A second document has the fields that cannot be set together with the first's. */
    private static List<ObjectNode> storedWith(Path crd) throws IOException {
        Path file = crd.getParent()
                .resolveSibling("objects/" + read(crd).at("/spec/names/kind").asText() + ".yaml");
        return Sample.documents(Files.readString(file)).toList();
    }

    private static Map<String, JsonNode> fields(Path crd) {
        Map<String, JsonNode> fields = new TreeMap<>();
        collect("", read(crd).at(SCHEMA), fields);
        return fields;
    }

    private static void collect(String path, JsonNode schema, Map<String, JsonNode> fields) {
        fields.put(path, schema);
        schema.path("properties")
                .properties()
                .forEach(field -> collect(path + "." + field.getKey(), field.getValue(), fields));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> collect(path + "[]", schema.path(key), fields));
    }

    private static boolean sets(JsonNode value, String path) {
        if (path.isEmpty()) {
            return !value.isMissingNode();
        }
        if (path.startsWith("[]")) {
            return value.valueStream().anyMatch(element -> sets(element, path.substring(2)));
        }
        String field = path.split("[.\\[]")[1];
        return sets(value.path(field), path.substring(1 + field.length()));
    }

    @ParameterizedTest
    @MethodSource("releasedCrds")
    void theStoredObjectsSetEveryField(Path crd) throws IOException {
        List<ObjectNode> objects = storedWith(crd);
        assertThat(fields(crd).keySet())
                .filteredOn(path -> NEVER_STORED.stream().noneMatch(path::startsWith))
                .allMatch(path -> objects.stream().anyMatch(object -> sets(object, path)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.2.0", "0.3.0"})
    void theExportAndTheRecordOpenWhole(String release) throws IOException {
        String export = Files.readString(RELEASES.resolve(release + "/archive/export.yaml"));
        String record = Files.readString(RELEASES.resolve(release + "/archive/archive.json"));
        JsonNode exported = Sample.yaml(export.replace("---", "")).requiredAt("/items/0");
        var bucket = new MemoryBucket();
        bucket.put("db/" + ArchiveRecord.FILE, record);

        Plugin.on(plane.kubectl(), export, "archive", "import", "-f", "-").succeeded();
        TenantArchive imported = plane.admin()
                .resources(TenantArchive.class)
                .withName(exported.at("/metadata/name").asText())
                .require();

        assertThat(Json.sorted(imported.getSpec())).isEqualTo(Json.sorted(exported.path("spec")));
        assertThat(FoundArchive.recordIn(new BarmanFolder(bucket, "db"))
                        .orElseThrow()
                        .text())
                .isEqualTo(record);
        assertThat(ArchiveRecord.of(imported.getSpec()).text()).isEqualTo(record);
    }

    @ParameterizedTest
    @MethodSource("releasedCrds")
    void noFieldHasGoneOrNarrowed(Path crd) {
        Map<String, JsonNode> today = fields(Path.of("crds").resolve(crd.getFileName()));
        fields(crd).forEach((path, then) -> {
            assertThat(today).containsKey(path);
            JsonNode now = today.get(path);
            assertThat(now.path("type").asText())
                    .as(path)
                    .isEqualTo(then.path("type").asText());
            assertThat(now.path("required"))
                    .as("what %s requires", path)
                    .allMatch(field -> then.path("required").valueStream().anyMatch(field::equals));
            if (now.has("enum")) {
                assertThat(now.path("enum")).as(path).containsAll(then.required("enum"));
            }
            for (String bound :
                    List.of("maximum", "maxLength", "maxItems", "maxProperties", "minimum", "minLength", "minItems")) {
                double sign = bound.startsWith("max") ? 1 : -1;
                // A number beyond what Java holds was never readable, so a bound there takes nothing away.
                double none = bound.endsWith("imum") && now.path(bound).isNumber()
                        ? sign * Integer.MAX_VALUE
                        : sign * Double.POSITIVE_INFINITY;
                assertThat(sign * now.path(bound).asDouble(none))
                        .as("%s of %s", bound, path)
                        .isGreaterThanOrEqualTo(sign * then.path(bound).asDouble(none));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("releasedCrds")
    void theStoredObjectsComeBackWholeFromTheApiServerAndTheModels(Path crd) throws Exception {
        for (ObjectNode object : storedWith(crd)) {
            String kind = object.path("kind").asText();
            String name = crd.getParent().getParent().getFileName() + "-"
                    + object.at("/metadata/name").asText();
            object.withObjectProperty("metadata").put("name", name);
            plane.kubectl()
                    .feed(object.toString(), "create", "--validate=strict", "-f", "-")
                    .orThrow();
            if (object.has("status")
                    && !read(crd).at("/spec/versions/0/subresources/status").isMissingNode()) {
                plane.kubectl()
                        .run(
                                "patch",
                                kind,
                                name,
                                "--subresource=status",
                                "--type=merge",
                                "-p",
                                Json.write(Map.of("status", object.path("status"))));
            }
            String stored = plane.kubectl().run("get", kind, name, "-o", "json");
            Object model = Json.read(stored, Class.forName(Api.class.getPackageName() + "." + kind));
            for (String json : List.of(stored, Json.write(model))) {
                assertThat((Object) Json.read(json, ObjectNode.class).retain("spec", "status"))
                        .isEqualTo(object.deepCopy().retain("spec", "status"));
            }
        }
    }
}
