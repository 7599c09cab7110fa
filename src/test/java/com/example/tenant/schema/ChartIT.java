package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Quantities;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart and what it ships for monitoring. These need helm and promtool. */
class ChartIT {
    private static final Path FILES = Path.of("deploy/helm/tenant-operator/files");

    @Test
    void installYamlFollowsFromTheChart() throws IOException {
        assertThat(Files.readString(Path.of("deploy/install.yaml")).equals(Generator.installManifest()))
                .as("deploy/install.yaml is current; run dev/generate")
                .isTrue();
    }

    @Test
    void helmPrintsNothingButTheManifests() {
        assertThat(Generator.render().orThrow()).startsWith("---\n").doesNotContain("symbolic link");
    }

    @ParameterizedTest
    @CsvSource({
        "replica=1, replica",
        "capacity.mode=Strict, mode",
        "allowedClusterRoles={cluster-admin}, allowedClusterRoles",
        "gate.backupTimeout=1d, backupTimeout"
    })
    void badValuesAreRefused(String value, String named) {
        assertThat(Generator.render("--set", value))
                .satisfies(result -> assertThat(result.output()).contains("schema", named))
                .extracting(Programs.Result::status)
                .isEqualTo(1);
    }

    @Test
    void aBareOffInAValuesFileMeansOff(@TempDir Path folder) throws IOException {
        Path values = Files.writeString(folder.resolve("values.yaml"), "capacity: {mode: Off}");
        assertThat(Generator.manifests("--values", values.toString())).containsPattern("CAPACITY_MODE\\W+value\\W+Off");
    }

    @Test
    void valuesReachTheOperatorAndItsPodIsRestricted() {
        Map<String, JsonNode> objects = Stream.of(Generator.manifests(
                                "--set",
                                "allowedClusterRoles={auditor},network.ingressNamespaces={a,b},capacity.overcommit=1.5,capacity.ceiling.memory=1Ti,monitoring.serviceMonitor=true,monitoring.podMonitors=true,monitoring.alerts=true,monitoring.dashboard=true")
                        .split("(?m)^---\n"))
                .filter(text -> !text.isBlank())
                .map(Sample::yaml)
                .collect(Collectors.toMap(
                        object -> object.path("kind").asText(), object -> object, (one, other) -> one));
        JsonNode pod = objects.get("Deployment").at("/spec/template/spec");

        Installation installation = Installation.from(pod.at("/containers/0/env")
                .valueStream()
                .collect(Collectors.toMap(
                        variable -> variable.path("name").asText(),
                        variable -> variable.path("value").asText())));
        assertThat(installation.allowedRoles()).contains("auditor");
        assertThat(installation.network().ingressNamespaces()).containsExactly("a", "b");
        assertThat(installation.capacity())
                .isEqualTo(new Installation.Capacity(
                        Installation.Enforcement.ENFORCE, new BigDecimal("1.5"), Quantities.of("memory", "1Ti")));
        assertThat(installation.timeouts())
                .isEqualTo(Installation.from(Map.of()).timeouts());
        assertThat(installation.leaderElection()).isTrue();
        assertThat(objects).containsKeys("ServiceMonitor", "PodMonitor", "PrometheusRule", "PodDisruptionBudget");
        assertThat(objects.get("ConfigMap")
                        .at("/metadata/labels/grafana_dashboard")
                        .asText())
                .isEqualTo("1");
        // That namespace enforces the restricted standard.
        Rig.shared()
                .kubectl()
                .feed(
                        Json.write(Map.of(
                                "apiVersion",
                                "v1",
                                "kind",
                                "Pod",
                                "metadata",
                                Map.of("name", "operator", "namespace", "tenant-system"),
                                "spec",
                                pod)),
                        "create",
                        "--dry-run=server",
                        "-f",
                        "-")
                .orThrow();
    }

    @Test
    void alertsFireWhenTheyShouldAndOnlyThen() {
        assertThat(Programs.run("promtool", "test", "rules", "src/test/resources/alerts-test.yaml")
                        .orThrow())
                .contains("SUCCESS");
    }

    @Test
    void everyAlertLinksToItsRunbookWhereTheManualIsServed() {
        String rules = Generator.manifests(
                "--show-only",
                "templates/monitoring.yaml",
                "--set",
                "monitoring.alerts=true,monitoring.manualURL=https://example.com/manual/");
        assertThat(Sample.documents(rules).findFirst().orElseThrow().findParents("alert"))
                .isNotEmpty()
                .allSatisfy(alert -> {
                    String[] link = alert.at("/annotations/runbook_url")
                            .asText()
                            .replace("https://example.com/manual/", "")
                            .split("#", -1);
                    String name = alert.path("alert").asText();
                    assertThat(link).endsWith(link.length == 1 ? link[0] : name.toLowerCase(Locale.ROOT));
                    assertThat(Path.of("docs", link[0]))
                            .content()
                            .contains(link.length == 1 ? name : "## " + name + "\n");
                });
    }

    @Test
    void theDashboardsQueriesParse(@TempDir Path folder) throws IOException {
        List<String> queries = Json.read(Files.readString(FILES.resolve("dashboard.json")), JsonNode.class)
                .findValuesAsText("expr");
        Path rules = Files.writeString(
                folder.resolve("rules.json"),
                Json.write(Map.of(
                        "groups",
                        List.of(Map.of(
                                "name",
                                "dashboard",
                                "rules",
                                IntStream.range(0, queries.size())
                                        .mapToObj(i -> Map.of("record", "panel:n" + i, "expr", queries.get(i)))
                                        .toList())))));
        assertThat(Programs.run("promtool", "check", "rules", rules.toString()).orThrow())
                .contains(queries.size() + " rules found");
    }

    @Test
    void theOperatorTakesVariablesForAProxy() {
        assertThat(Generator.manifests("--set", "env[0].name=HTTPS_PROXY,env[0].value=proxy.example.com"))
                .containsPattern("HTTPS_PROXY\\W+value\\W+proxy.example.com");
    }
}
