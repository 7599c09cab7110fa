package com.example.tenant.autoscaling;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Specs;
import com.example.tenant.settings.Defaults;
import com.example.tenant.status.Finding;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WarningsTest {
    private static final String ENTRY =
            "autoscaling: [{target: {kind: Deployment, name: web}, maxReplicas: %d, connectionsPerReplica: 10}]";

    private final Map<String, PodTemplateSpec> templates = new HashMap<>(
            Map.of(
                    "Deployment/web",
                    Specs.of(
                            PodTemplateSpec.class,
                            "{metadata: {labels: {app: web}}, spec: {containers: [{name: main, resources: {requests: {cpu: 1}, limits: {cpu: 1}}}]}}")));
    private final Workloads workloads = new Workloads(
            templates,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new HashSet<>(Set.of("metrics.k8s.io")));

    private List<String> found() {
        return AutoscalerWarnings.of(
                        Specs.environment(ENTRY.formatted(9)).autoscaling().get(0), workloads)
                .stream()
                .map(finding -> finding.reason().word() + ": " + finding.message())
                .toList();
    }

    static Stream<Arguments> hindrances() {
        return Stream.of(
                hindrance(
                        "TargetMissing: Deployment/web", all -> all.templates().clear()),
                hindrance(
                        "TargetHasNoRequests: Deployment/web requests no cpu for its container main",
                        all -> all.templates()
                                .get("Deployment/web")
                                .getSpec()
                                .getContainers()
                                .get(0)
                                .setResources(null)),
                hindrance(
                        "MetricsApiMissing: Deployment/web needs the API metrics.k8s.io",
                        all -> all.metricsApis().clear()),
                hindrance(
                        "AutoscalerConflict: Deployment/web is also scaled by the HorizontalPodAutoscaler keda",
                        all -> all.horizontal()
                                .add(
                                        Specs.of(
                                                HorizontalPodAutoscaler.class,
                                                "{metadata: {name: keda}, spec: {scaleTargetRef: {kind: Deployment, name: web}}}"))),
                hindrance(
                        "AutoscalerConflict: Deployment/web is also scaled by the VerticalPodAutoscaler own",
                        all -> all.vertical()
                                .add(Specs.of(
                                        VerticalPodAutoscaler.class,
                                        "{metadata: {name: own}, spec: {targetRef: {kind: Deployment, name: web}}}"))),
                hindrance(
                        "PinnedAtMaximum: Deployment/web is at its maximum of 9",
                        all -> all.horizontal()
                                .add(
                                        Specs.of(
                                                HorizontalPodAutoscaler.class,
                                                "{metadata: {name: web-deployment, labels: {tenant-id: acme, managed-by: tenant-operator}}, spec: {scaleTargetRef: {kind: Deployment, name: web}}, status: {conditions: [{status: 'True', reason: TooManyReplicas}]}}"))),
                hindrance(
                        "PodsUnschedulable: Deployment/web has 1 Pending",
                        all -> Stream.of("web", "other")
                                .forEach(app -> all.pending()
                                        .add(Specs.of(
                                                Pod.class,
                                                "{metadata: {labels: {app: " + app
                                                        + "}}, status: {conditions: [{reason: Unschedulable}]}}")))));
    }

    private static Arguments hindrance(String words, Consumer<Workloads> cause) {
        return Arguments.of(words, cause);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("hindrances")
    void eachHindranceIsNamed(String words, Consumer<Workloads> cause) {
        assertThat(found()).isEmpty();
        cause.accept(workloads);
        assertThat(found()).singleElement().asString().startsWith(words);
    }

    @ParameterizedTest
    @CsvSource({
        "minAvailable: 2, web, true",
        "minAvailable: 1, web, false",
        "minAvailable: 51%, web, true",
        "maxUnavailable: 0, web, true",
        "maxUnavailable: 1%, web, false",
        "minAvailable: 2, other, false"
    })
    void aBudgetThatAllowsNoEvictionAtTheMinimumIsNamed(String budget, String app, boolean warned) {
        workloads
                .budgets()
                .add(Specs.of(
                        PodDisruptionBudget.class,
                        "{metadata: {name: strict}, spec: {" + budget + ", selector: {matchLabels: {app: " + app
                                + "}}}}"));
        assertThat(found())
                .hasSize(warned ? 1 : 0)
                .allMatch(finding -> finding.contains("at 2 replicas under the PodDisruptionBudget strict"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "9||",
                "10||100 connections, and the database has 97 usable",
                "19|parameters: {max_connections: '200'}|",
                "20|pooler: {instances: 2}|",
                "21|pooler: {instances: 2}|210 connections, and the pooler accepts 200"
            })
    void connectionsMustFit(int replicas, String postgres, String words) {
        String spec = ENTRY.formatted(replicas) + ", postgres: {" + requireNonNullElse(postgres, "") + "}";
        assertThat(AutoscalerBudgets.connections(Specs.environment(spec), Specs.database(Specs.STORE, spec)).stream())
                .hasSize(words == null ? 0 : 1)
                .allMatch(finding -> finding.message().contains(words));
    }

    @Test
    void theQuotaMustHoldTheMaximumBesideTheDatabase() {
        IntFunction<List<Finding>> at = replicas -> AutoscalerBudgets.quota(
                Specs.environment(ENTRY.formatted(replicas)),
                Defaults.QUOTA,
                Specs.database(Specs.STORE, ""),
                workloads);
        assertThat(at.apply(9)).isEmpty();
        assertThat(at.apply(10))
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("requests.cpu 10 and the database 0.15, and the quota allows 10");
    }
}
