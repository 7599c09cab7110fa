package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The operator is stopped every few writes, and a new one takes over each time. */
@Order(1) // Minutes on one thread, which at the end would leave the cores idle.
class CrashIT {
    private static List<String> inventory(Sample tenant) {
        return Stream.of(
                        Cluster.class,
                        ObjectStore.class,
                        ScheduledBackup.class,
                        Database.class,
                        Secret.class,
                        NetworkPolicy.class,
                        ResourceQuota.class,
                        LimitRange.class,
                        RoleBinding.class,
                        PersistentVolumeClaim.class)
                .flatMap(type -> tenant.all(type).stream())
                .map(child ->
                        child.getKind() + "/" + child.getMetadata().getName().replace(tenant.name, ""))
                .toList();
    }

    @Test
    void provisioningCopiesTeardownAReleaseAndAnUndeleteEndTheSame() {
        try (var rig = Rig.withoutOperator()) {
            var crashes = new Crashes(rig.operator());
            rig.startOperator(Map.of());
            Sample undisturbed = Sample.on(rig)
                    .storingIn(rig.bucket("undisturbed"))
                    .with("{adminUsers: [lead], postgres: {selfService: {copies: 2}}}")
                    .active();
            rig.stopOperator();
            Sample tenant = Sample.on(rig)
                    .with("{adminUsers: [lead], deletion: {backup: Verified}}")
                    .withClass("{onExistingArchive: Restore, selfService: {copies: 2}}");
            BooleanSupplier active = () -> tenant.status().phase() == TenantStatus.Phase.ACTIVE;

            tenant.storingIn(rig.bucket(tenant.name)).apply();
            crashes.repeatedlyUntil(active);
            assertThat(inventory(tenant)).isEqualTo(inventory(undisturbed));
            tenant.sql("create table kept as select 1");

            makeTwoCopiesAndLetOneExpire(rig, tenant, crashes);

            tenant.withFile("uploads", "invoice").withFile("cache", "nothing").withSecret("column-key", "hunter2");
            undisturbed.withFile("uploads", "invoice").withSecret("column-key", "hunter2");
            Map<String, String> login = tenant.secret("default", "db-app");
            tenant.delete();
            crashes.repeatedlyUntil(() -> tenant.tenant() == null
                    && rig.admin()
                            .namespaces()
                            .withLabel(MetadataKeys.DRILL_UID)
                            .list()
                            .getItems()
                            .isEmpty());
            assertThat(tenant.archives())
                    .singleElement()
                    .satisfies(archive ->
                            assertThat(archive.getSpec().seal().basis()).isEqualTo(Seal.Basis.VERIFIED));
            assertThat(rig.admin()
                            .secrets()
                            .inAnyNamespace()
                            .withLabel(MetadataKeys.DRILL_UID)
                            .list()
                            .getItems())
                    .isEmpty();

            Plugin.on(
                            rig.kubectl(),
                            "",
                            "volume",
                            "release",
                            tenant.volume(0, "cache").name(),
                            "--yes",
                            "--wait=false")
                    .succeeded();
            crashes.repeatedlyUntil(() -> tenant.volume(0, "cache").state() == RetainedVolume.State.RELEASED);
            assertThat(tenant.disk(tenant.volume(0, "cache"))).isNull();

            tenant.apply();
            crashes.repeatedlyUntil(() -> active.getAsBoolean()
                    && rig.admin()
                            .persistentVolumes()
                            .withLabel(MetadataKeys.RETAINED_DATA)
                            .list()
                            .getItems()
                            .isEmpty());
            assertThat(inventory(tenant)).isEqualTo(inventory(undisturbed));
            assertThat(tenant.archives()).hasSize(2);
            assertThat(tenant.child(PersistentVolumeClaim.class, "db-1")
                            .require()
                            .getSpec()
                            .getVolumeName())
                    .isEqualTo(tenant.volume(0, "db-1").name());
            assertThat(tenant.file("uploads")).isEqualTo("invoice");
            assertThat(tenant.secret("default", "column-key")).containsEntry("key", "hunter2");
            assertThat(tenant.secret("default", "db-app")).isEqualTo(login);
            assertThat(tenant.sql("select * from kept")).containsExactly("1");
            undisturbed.assertVolumeSurvives();
            assertThat(crashes.writes()).hasSizeGreaterThan(50);
            System.out.println(
                    "The operator was stopped after each of " + crashes.writes().size() + " writes.");
        }
    }

    private static void makeTwoCopiesAndLetOneExpire(Rig rig, Sample tenant, Crashes crashes) {
        tenant.copy("expires", "{}").copy("stays", "{}");
        Plugin.on(rig.kubectl(), "", "backup", tenant.name).succeeded();
        crashes.repeatedlyUntil(() -> tenant.all(DatabaseCopy.class).stream()
                .allMatch(copy -> DatabaseCopy.State.of(copy).secret() != null));
        assertThat(tenant.sqlInCopy("expires", "select * from kept")).containsExactly("1");
        tenant.copy("expires", "{ttl: 1s}");
        crashes.repeatedlyUntil(() -> tenant.all(DatabaseCopy.class).size() == 1);
        Eventually.holds(() -> assertThat(inventory(tenant))
                .filteredOn(name -> name.contains("copy-") || name.endsWith("-copy"))
                .as("the Cluster, claim and Secret of the one that stays")
                .hasSize(3));
    }
}
