package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A pass takes a Tenant's environments one by one. */
class EnvironmentsIT {
    private static String list(int count, String entry) {
        return IntStream.range(0, count).mapToObj(entry::formatted).collect(Collectors.joining(", ", "[", "]"));
    }

    /** With no CloudNativePG at work, and only until progress has shown twice: all of it would be 12,000 objects. */
    @Test
    void theLargestTenantShowsProgressFromTheStart() {
        var plane = new ControlPlane();
        plane.installExternalCrds(file -> true);
        try (var rig = new Rig(plane, new Storage())) {
            rig.startOperator(Map.of());
            Sample tenant = Sample.on(rig)
                    .with(
                            "{environments: %s, postgres: {databases: %s, roles: %s}}",
                            list(64, "{name: e%d}"), list(32, "{name: d%d}"), list(32, "{name: r%d, login: true}"))
                    .apply();

            TenantStatus first = Eventually.present(() -> tenant.tenant().getStatus());

            assertThat(first.phase()).isEqualTo(TenantStatus.Phase.PENDING);
            assertThat(TenantConventions.live(rig.admin()).of(Namespace.class, tenant.name))
                    .as("the namespaces that were begun before it")
                    .hasSizeLessThan(32);
            assertThat(first.condition("NamespaceReady").orElseThrow().message())
                    .contains("of 64 environments are applied");
            Eventually.holds(() -> assertThat(tenant.status().namespaces())
                    .hasSizeGreaterThan(Optionals.orEmpty(first.namespaces()).size()));
            Eventually.holds(() -> assertThat(tenant.status().postgres()).isNotEmpty());
        }
    }

    @Test
    void anEnvironmentWhoseRequestHangsHoldsUpNoOther() {
        var answered = new CompletableFuture<Void>();
        try (var rig = Rig.withoutOperator();
                var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
                    if (method.equals("POST") && uri.getPath().endsWith("-slow/limitranges")) {
                        answered.join();
                    }
                    return Wiretap.Fate.SENT;
                })) {
            rig.startOperator(Map.of(), tap);
            Sample tenant = Sample.on(rig)
                    .with("{adminUsers: [goes], environments: [{name: slow}, {name: default}]}")
                    .apply();
            try {
                assertThat(tenant.await("NamespaceReady", "Progressing"))
                        .contains("waiting for " + tenant.namespace("slow"));
                Eventually.holds(() -> assertThat(tenant.status().postgres())
                        .singleElement()
                        .matches(database -> database.lastGoodBackup() != null));

                tenant.with("adminUsers: [comes]").apply();
                Eventually.holds(() -> assertThat(tenant.subjects("default")).containsExactly("comes"));
                tenant.with("environments: [{name: slow}]").apply().awaitNamespaceGone("default");
            } finally {
                answered.complete(null);
            }
            assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).subjects("slow"))
                    .containsExactly("comes");
        }
    }
}
