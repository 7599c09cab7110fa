package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cli.common.Terminal;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderTest {
    private static final String TENANT = Unchecked.get(() -> Files.readString(Path.of("examples/tenant-full.yaml")));

    private static Plugin render(byte[] file) {
        return Plugin.run(file, "render", "-f", "examples/class.yaml", "-f", "-", "-o", "json");
    }

    private static Plugin render(String file) {
        return render(file.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void showsWhatTheFullExampleCreates() {
        JsonNode items = Json.read(render(TENANT).succeeded(), JsonNode.class).path("items");
        assertThat(items.valueStream()
                        .filter(item -> item.at("/metadata/namespace").asText().equals("northwind-prod"))
                        .map(item -> item.path("kind").asText())
                        .distinct())
                .containsExactlyInAnyOrder(
                        "ResourceQuota",
                        "LimitRange",
                        "NetworkPolicy",
                        "RoleBinding",
                        "HorizontalPodAutoscaler",
                        "VerticalPodAutoscaler",
                        "ScheduledBackup",
                        "ObjectStore",
                        "Cluster",
                        "DatabaseRole",
                        "Database",
                        "Pooler",
                        "PodDisruptionBudget",
                        "Publication");
        assertThat(items.findValuesAsText("schedule")).contains("0 15 1 * * *");
    }

    @Test
    void keysComeInOneOrder() {
        assertThat(Json.read(render(TENANT).succeeded(), JsonNode.class).findValues("metadata"))
                .isNotEmpty()
                .allSatisfy(metadata -> Stream.of(metadata, metadata.path("labels"))
                        .forEach(part -> assertThat(part.propertyStream()
                                        .map(Map.Entry::getKey)
                                        .toList())
                                .isSorted()));
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameResult() {
        JsonNode clean = Json.read(render(TENANT).succeeded(), JsonNode.class);
        String json = Sample.yaml(TENANT).toPrettyString().replace("  ", "\t");
        Stream.of(
                        "\uFEFF" + TENANT,
                        TENANT.replace("\n", "\r\n"),
                        "---\n# a comment\n---\n" + TENANT + "\n---\n",
                        json,
                        "\uFEFF{\"kind\": \"List\", \"items\": [" + json + "]}")
                .map(RenderTest::render)
                .forEach(result -> assertThat(Json.read(result.succeeded(), JsonNode.class))
                        .isEqualTo(clean));
        assertThat(Json.read(
                        render(("\uFEFF" + TENANT).getBytes(StandardCharsets.UTF_16LE))
                                .succeeded(),
                        JsonNode.class))
                .isEqualTo(clean);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        namespacePrefix: northwind | namespacePrefix: North_wind | spec.namespacePrefix: write at most 20 lower-case
        adminUsers | adminUser | unknown field adminUser
        "150" | off | max_connections: write a value of type string, in quotes
        max_connections            | shared_preload_libraries   | CloudNativePG sets shared_preload_libraries
            labels: {                  | labels: {a..b/c: x,        | a..b/c
            name: reports | name: prod | two entries have the same name
        kind: Deployment | kind: DaemonSet | one pod a node
        {kind: Group, | {kind: Group, namespace: a, | only a ServiceAccount
        vertical: Recommend | vertical: Recreate | fights an HPA
        15 1 * * * | 15 25 * * * | northwind-prod: the schedule
        America/Chicago | Mars/Olympus | timeZone
        size: 20Gi | size: 200Gi | at most 100Gi
        environment: prod | environment: site | has a database with publications
        labels: { | labels: {{ | line
        """)
    void aFaultIsOneLineThatNamesIt(String good, String bad, String words) {
        render(TENANT.replace(good, bad)).failedWith(words);
    }

    @Test
    void hostileFilesAreRefusedAtAStatedLimit() {
        render(new byte[33 << 20]).failedWith("limit of 32 MiB");
        render("a: " + "[".repeat(100_000)).failedWith("50");
        render("{\"a\":\n".repeat(100_000)).failedWith("50");
        render("a0: &a0 [x, x]\n"
                        + IntStream.range(1, 25)
                                .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                                .collect(Collectors.joining()))
                .failedWith("limit of 2000000 values");
        render(TENANT.getBytes(StandardCharsets.ISO_8859_1)).failedWith("not UTF-8");
        render("").failedWith("no object");
    }

    @Test
    void mistakesOnTheCommandLineAreOneLine() {
        Plugin.run(new byte[0], "status").failedWith("NAME");
        Plugin.run(new byte[0], "delete", "a", "--timeout", "soon").failedWith("such as 0s, 90m or 24h");
        Plugin.run(new byte[0], "list", "--kubeconfig", "absent").failedWith("no kubeconfig file absent");
        assertThat(Plugin.run(new byte[0], "__complete", "--", "archive", "ex").succeeded())
                .isEqualTo("export\n:4\n");
    }

    @Test
    @Timeout(10)
    void oneHugeValueIsRefusedAtOnce() {
        render("a: " + "x".repeat(31 << 20)).failedWith("line 1 is longer than the limit");
    }

    @Test
    void aMistypedCommandGetsASuggestion() {
        Plugin.run(new byte[0], "stauts", "acme").failedWith("did you mean status");
        Plugin.run(new byte[0], "archive", "exprot").failedWith("did you mean export");
    }

    @ParameterizedTest
    @CsvSource({"--help", "render -f examples/class.yaml -f examples/tenant-full.yaml"})
    void lostOutputIsAnError(String command) throws IOException {
        var err = new ByteArrayOutputStream();
        try (var full = new PrintStream(Files.newOutputStream(Path.of("/dev/full")))) {
            assertThat(TenantCommand.run(
                            new Terminal(InputStream.nullInputStream(), full, err, false, false), command.split(" ")))
                    .isEqualTo(2);
        }
        assertThat(err.toString(StandardCharsets.UTF_8)).contains("output could not be written");
    }

    @Test
    void theProductionClassGivesSynchronousCommitsAUnicodeLocaleAndChecksums() {
        String tenant =
                "---\n{apiVersion: tenant.example.com/v1, kind: Tenant, metadata: {name: a}, spec: {displayName: a, namespacePrefix: a, postgres: {className: production%s}}}";
        Function<String, Plugin> render = more -> Plugin.run(
                tenant.formatted(more).getBytes(StandardCharsets.UTF_8),
                "render",
                "-f",
                "-",
                "-f",
                "examples/class-production.yaml");

        assertThat(render.apply("").succeeded())
                .contains("synchronous:", "localeCType: \"C.UTF-8\"", "dataChecksums: true");
        assertThat(render.apply(", instances: 1").err()).contains("a commit waits for 0 of the 1 standbys");
        render.apply(", clusterOverlay: {plugins: []}").failedWith("clusterOverlay.plugins is refused");
    }
}
