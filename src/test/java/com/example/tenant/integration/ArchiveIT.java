package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An archive's own life. */
class ArchiveIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void aClusterThatVanishesAfterItsTenantHasGoneIsRecordedAsLost() {
        String archive = tenant.with("deletion: {policy: Retain}")
                .active()
                .delete()
                .awaitGone()
                .archiveName(0);
        assertThat(tenant.newestArchive().phase()).isEqualTo(TenantArchive.Phase.LIVE);

        rig.asOperator().run("delete", "clusters.postgresql.cnpg.io", "db", "-n", tenant.namespace());

        Eventually.holds(
                () -> assertThat(tenant.archives().get(0).getStatus().phase()).isEqualTo(TenantArchive.Phase.LOST));
        Eventually.holds(() -> assertThat(rig.admin()
                        .v1()
                        .events()
                        .inNamespace("default")
                        .withField("involvedObject.name", archive)
                        .list()
                        .getItems())
                .extracting(Event::getReason)
                .containsExactly("ClusterLost"));
    }

    @Test
    void anArchiveThatIsAppliedWithoutAStatusGetsOne() {
        TenantArchive copy = tenant.active().delete().awaitGone().archives().get(0);
        copy.setMetadata(new ObjectMetaBuilder().withName(tenant.name + "-copy").build());
        copy.setStatus(null);

        rig.admin().resource(copy).create();

        Eventually.holds(() -> assertThat(rig.admin().resource(copy).get().getStatus())
                .extracting(TenantArchive.State::phase)
                .isEqualTo(TenantArchive.Phase.SEALED));
    }

    @Test
    void fieldsOfANewerReleaseSurviveEveryChangeOfAnArchive() {
        try (var newer = Rig.withoutOperator()) {
            String spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";
            newer.kubectl()
                    .run(
                            "patch",
                            "crd",
                            "tenantarchives.tenant.example.com",
                            "--type=json",
                            "-p",
                            "[{op: add, path: %1$s/future, value: {type: string}}, {op: add, path: %1$s/storage/properties/future, value: {type: string}}]"
                                    .formatted(spec));
            newer.startOperator(Map.of());
            Sample sample = Sample.on(newer).active();
            Supplier<String> future = () -> newer.kubectl()
                    .run(
                            "get",
                            "tenantarchive",
                            sample.archiveName(0),
                            "-o",
                            "jsonpath={.spec.future}{.spec.storage.future}")
                    .strip();
            Eventually.holds(() -> {
                newer.kubectl()
                        .run(
                                "patch",
                                "tenantarchive",
                                sample.archiveName(0),
                                "--type=merge",
                                "-p",
                                "spec: {future: a, storage: {future: b}}");
                assertThat(future.get()).isEqualTo("ab");
            });

            sample.with("postgres: {storage: {size: 2Gi}}").active().delete().awaitGone();

            assertThat(sample.newestArchive().storage().size()).isEqualTo(new Quantity("2Gi"));
            assertThat(sample.newestArchive().seal()).isNotNull();
            assertThat(future.get()).isEqualTo("ab");
        }
    }
}
