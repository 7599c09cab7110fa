package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.tenancy.Peers;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerStatus;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Autoscalers and capacity. These change the whole cluster, so they have one of their own. */
@Execution(ExecutionMode.SAME_THREAD)
class AutoscalingIT {
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.withoutOperator();
        rig.startOperator(Map.of());
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Test
    void theRealControllerLeavesTenReplicasAloneAt53PercentAndMakesThemFourteenAt70() throws Exception {
        Sample tenant = Sample.on(rig)
                .with(
                        "{postgres: {enabled: false}, autoscaling: [{target: {kind: Deployment, name: web}, maxReplicas: 20, cpuUtilization: 50}]}")
                .active();
        assertThat(tenant.await("AutoscalingReady", "TargetMissing")).contains("metrics.k8s.io");
        try (var metrics = new MetricsApi(rig)) {
            metrics.report(53);
            PodTemplateSpec template = Specs.of(
                    PodTemplateSpec.class,
                    "{metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web, resources: {requests: {cpu: 100m}}}]}}");
            for (int i = 0; i < 10; i++) {
                Pod pod = rig.admin()
                        .resource(new PodBuilder()
                                .withMetadata(template.getMetadata())
                                .editMetadata()
                                .withName("web-" + i)
                                .withNamespace(tenant.namespace())
                                .endMetadata()
                                .withSpec(template.getSpec())
                                .build())
                        .create();
                setStatus(
                        pod,
                        "{phase: Running, startTime: '2020-01-01T00:00:00Z', conditions: [{type: Ready, status: 'True', lastTransitionTime: '2020-01-01T00:00:10Z'}]}");
            }
            Resource<Deployment> web = tenant.child(Deployment.class, "web");
            setStatus(
                    rig.admin()
                            .resource(new DeploymentBuilder()
                                    .withNewMetadata()
                                    .withName("web")
                                    .withNamespace(tenant.namespace())
                                    .endMetadata()
                                    .withNewSpec()
                                    .withReplicas(10)
                                    .withSelector(Peers.labelled("app", "web"))
                                    .withTemplate(template)
                                    .endSpec()
                                    .build())
                            .create(),
                    "{replicas: 10}");
            Supplier<HorizontalPodAutoscalerStatus> seen =
                    () -> tenant.all(HorizontalPodAutoscaler.class).get(0).getStatus();

            Eventually.holds(() -> assertThat(seen.get()
                            .getCurrentMetrics()
                            .get(0)
                            .getResource()
                            .getCurrent()
                            .getAverageUtilization())
                    .isEqualTo(53));
            assertThat(List.of(
                            seen.get().getDesiredReplicas(), web.get().getSpec().getReplicas()))
                    .containsOnly(10);
            tenant.await("AutoscalingReady", "AsDesired");

            metrics.report(70);
            Eventually.holds(() -> assertThat(web.get().getSpec().getReplicas()).isEqualTo(14));

            tenant.with("autoscaling: [{target: {kind: Deployment, name: web}, maxReplicas: 12, cpuUtilization: 50}]")
                    .active();
            assertThat(tenant.await("AutoscalingReady", "PinnedAtMaximum")).contains("12 replicas");
            Eventually.holds(() ->
                    assertThat(tenant.events()).extracting(Event::getReason).contains("PinnedAtMaximum"));
        } finally {
            rig.kubectl().run("delete", "apiservice", "v1beta1.metrics.k8s.io");
        }
    }

    private static void setStatus(HasMetadata object, String yaml) {
        rig.admin()
                .resource(object)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Sample.yaml("status: " + yaml).toString());
    }

    @Test
    void verticalAutoscalersAreBoundedAndTheirAdviceReachesTheStatus() {
        Sample tenant = Sample.on(rig)
                .with(
                        "{postgres: {vertical: Recommend}, autoscaling: [{target: {kind: StatefulSet, name: queue}, vertical: Recreate}]}")
                .active();
        assertThat(tenant.all(VerticalPodAutoscaler.class))
                .extracting(vertical -> vertical.getSpec().getTargetRef().getKind() + " "
                        + vertical.getSpec().getUpdatePolicy().getUpdateMode() + " "
                        + vertical.getSpec()
                                .getResourcePolicy()
                                .getContainerPolicies()
                                .get(0)
                                .getMaxAllowed()
                                .get("memory")
                                .getStrVal())
                .containsExactly("Cluster Off 8Gi", "StatefulSet Recreate 8Gi");
        assertThat(tenant.all(HorizontalPodAutoscaler.class)).isEmpty();

        setStatus(
                tenant.all(VerticalPodAutoscaler.class).get(1),
                "{recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 250m, memory: 300Mi}}]}}");
        Eventually.holds(() -> assertThat(
                        Plugin.on(rig.kubectl(), "", "status", tenant.name).succeeded())
                .containsPattern("StatefulSet/queue +main +250m +300Mi"));

        rig.kubectl().run("delete", "crd", "verticalpodautoscalers.autoscaling.k8s.io");
        assertThat(tenant.await("AutoscalingReady", "CrdMissing")).contains("verticalpodautoscalers");
    }

    @Test
    void twoTenantsCannotBothTakeTheLastCapacityAndLosingANodeTakesNothingAway() {
        Node node = rig.admin()
                .resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName("big")
                        .endMetadata()
                        .withNewStatus()
                        .withAllocatable(Quantities.of("cpu", "1000", "memory", "1Ti"))
                        .endStatus()
                        .build())
                .create();
        Sample.on(rig).with("postgres: {enabled: false}").active();
        List<Sample> rivals = Stream.generate(() ->
                        Sample.on(rig).with("{postgres: {enabled: false}, resourceQuota: {hard: {requests.cpu: 600}}}"))
                .limit(2)
                .toList();
        Function<Sample, String> cores = tenant -> tenant.all(ResourceQuota.class)
                .get(0)
                .getSpec()
                .getHard()
                .get("requests.cpu")
                .toString();

        rivals.parallelStream().forEach(Sample::applyTenant);
        Eventually.holds(() -> assertThat(rivals.stream().map(cores)).containsExactlyInAnyOrder("600", "10"));
        Sample winner = rivals.get(cores.apply(rivals.get(0)).equals("600") ? 0 : 1);
        Sample loser = rivals.get(1 - rivals.indexOf(winner));
        assertThat(loser.await("QuotaApplied", "InsufficientCapacity"))
                .containsPattern("requests.cpu 600 is requested, and 3\\d0 is free");

        winner.with("resourceQuota: {hard: {requests.cpu: 100}}").active();
        loser.awaitPhase(TenantStatus.Phase.ACTIVE);
        setStatus(node, "{allocatable: {cpu: 2}}");
        assertThat(cores.apply(loser.with("displayName: Renamed").active())).isEqualTo("600");
        rig.admin().resource(node).delete();
    }
}
