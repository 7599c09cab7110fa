package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.cli.Plugin;
import com.example.tenant.drill.DrillObjects;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import org.junit.jupiter.api.Test;

/** Scheduled drills, and the stage that a drill runs on. */
class DrillIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void aScheduledDrillRunsAndShowsInTheStatus() {
        tenant.with("postgres: {drill: {schedule: '*/5 * * * * *', timeZone: Europe/Berlin}}")
                .active();
        Eventually.holds(
                () -> assertThat(tenant.status().postgres().get(0).lastDrill().passed())
                        .isTrue());
        assertThat(tenant.with("postgres: {drill: {timeZone: Mars/Olympus}}")
                        .apply()
                        .await("BackupHealthy", "InvalidSchedule"))
                .contains("Mars/Olympus");
        tenant.assertVolumeSurvives();
    }

    @Test
    void aDrillOfANewDatabaseWaitsForItsFirstBackup() {
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_HANGS);
        tenant.storingIn(rig.bucket(tenant.name)).apply();
        Backup hung = Eventually.present(() -> tenant.all(Backup.class).stream()
                .filter(backup -> backup.getStatus() != null)
                .findFirst()
                .orElse(null));
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: RestoreDrill, metadata: {name: %s}, spec: {archive: %s}}"
                                .formatted(tenant.name, tenant.archiveName(0)));
        Eventually.holds(() -> assertThat(rig.kubectl().run("get", "restoredrill", tenant.name, "-o", "wide"))
                .contains("waiting for the database's first backup"));

        rig.cnpg().mend(tenant.namespace());
        Plugin.on(rig.kubectl(), "", "backup", tenant.name, "--wait=false").succeeded();
        rig.admin().resource(hung).delete();

        rig.kubectl()
                .run("wait", "--for=jsonpath={.status.phase}=Passed", "restoredrill/" + tenant.name, "--timeout=150s");
    }

    @Test
    void theCopyIsClosedToTenantsHasNoArchiverAndGoesWithItsDrill() {
        tenant.with("adminUsers: [lead]").active();
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: RestoreDrill, metadata: {name: %s}, spec: {archive: %s, keepFor: 1h}}"
                                .formatted(tenant.name, tenant.archiveName(0)));
        rig.kubectl()
                .run("wait", "--for=jsonpath={.status.phase}=Passed", "restoredrill/" + tenant.name, "--timeout=150s");
        var live = TenantConventions.live(rig.admin());
        String scratch =
                live.get(RestoreDrill.class, null, tenant.name).getStatus().namespace();

        ClusterSpec copy = live.get(Cluster.class, scratch, "db").getSpec();
        assertThat(copy.getPlugins()).isNull();
        assertThat(copy.getPostgresql().getParameters()).containsEntry("max_logical_replication_workers", "0");
        assertThat(live.in(ObjectStore.class, scratch))
                .singleElement()
                .matches(store -> store.getSpec().getRetentionPolicy() == null);
        assertThat(live.in(NetworkPolicy.class, scratch).get(0).getSpec().getPolicyTypes())
                .containsExactly("Ingress", "Egress");
        assertThat(rig.kubectl()
                        .attempt("get", "secrets", "-n", scratch, "--as", "lead")
                        .output())
                .contains("forbidden");

        rig.kubectl().run("delete", "restoredrill", tenant.name);
        assertThat(live.get(Namespace.class, null, scratch)).isNull();
        tenant.assertVolumeSurvives();
    }

    @Test
    void underACloudIdentityDrillsRunInOneNamespaceAndAKeptCopyGivesWayToADeletion() {
        tenant.withClass("""
            deletion: {backup: Verified}
            serviceAccountTemplate: {metadata: {annotations: {role: 'backup-{tenant}'}}}
            backup: {objectStore: {s3Credentials: {accessKeyId: null, secretAccessKey: null, inheritFromIAMRole: true}}}
            """).active();
        String scratch = "tenantdrillscratchspace-" + tenant.name + "--default";
        var live = TenantConventions.live(rig.admin());

        rig.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: RestoreDrill, metadata: {name: %s}, spec: {archive: %s, keepFor: 1h}}"
                                .formatted(tenant.name, tenant.archiveName(0)));
        rig.kubectl()
                .run("wait", "--for=jsonpath={.status.phase}=Passed", "restoredrill/" + tenant.name, "--timeout=150s");
        assertThat(live.get(Cluster.class, scratch, "db")
                        .getSpec()
                        .getServiceAccountTemplate()
                        .getMetadata()
                        .getAnnotations())
                .containsEntry("role", "backup-" + tenant.name);

        rig.kubectl()
                .run(
                        "label",
                        "--overwrite",
                        "-n",
                        scratch,
                        "cluster/db",
                        "job/check",
                        MetadataKeys.DRILL_UID + "=earlier");
        var objects = new DrillObjects(live.get(RestoreDrill.class, null, tenant.name));
        assertThatThrownBy(() -> objects.requireOwn(live.get(Cluster.class, scratch, "db")))
                .hasMessageContaining("is not this drill's");

        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.VERIFIED);
        Eventually.holds(
                () -> assertThat(live.get(Namespace.class, null, scratch)).isNull());
    }
}
