package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters that were running before the operator came. */
interface AdoptionScenarios extends Scenario {

    private List<String> identities(String namespace) {
        return platform()
                .kubectl()
                .run(
                        "get",
                        "-n",
                        namespace,
                        "cluster,pvc,service",
                        "-o",
                        "jsonpath={range .items[*]}{.metadata.uid}{'\\n'}{end}")
                .lines()
                .toList();
    }

    @Test
    @Tag("smoke")
    default void aHandMadeClusterIsAdoptedUnderAWriterThenDeletedAndRestored() {
        Sample tenant = sample().withClass("{instances: 1, parameters: {work_mem: 2MB}, backup: {retentionPolicy: 1d}}")
                .applyClass();
        String namespace = tenant.name + "-shop";
        var made = HandMadeCluster.start(platform(), namespace, platform().bucket(tenant.name), 2);
        made.psql("set role app; " + CREATE + "; create table early as select 1 as n");
        made.backUp();
        made.psql("insert into early values (2)");
        String beforeAdoption = made.now();
        made.psql("insert into early values (3)");
        List<String> identities = identities(namespace);
        String password = made.password();
        Set<String> pods = ConcurrentHashMap.newKeySet();
        var writes = new Writes(() -> made.connect(password));

        try (writes;
                var watch = platform()
                        .admin()
                        .pods()
                        .inNamespace(namespace)
                        .withLabel(Cnpg.POD_ROLE, "instance")
                        .runnableInformer(0)) {
            watch.addIndexers(Map.of("seen", pod -> {
                        pods.add(pod.getMetadata().getName() + " "
                                + pod.getMetadata().getUid());
                        return List.of();
                    }))
                    .run();
            writes.awaitMore();
            assertThat(plugin("adopt", namespace, "--tenant", tenant.name, "--class", tenant.name, "--yes")
                            .succeeded())
                    .contains(
                            "each instance of pg restarts once, the primary last, because they get the backup sidecar\n");
            writes.awaitMore();

            assertThat(identities(namespace)).isEqualTo(identities);
            assertThat(made.password()).isEqualTo(password);
            assertThat(
                            made.psql(
                                    "select concat_ws(' ', current_setting('work_mem'), current_setting('shared_preload_libraries'))"))
                    .isEqualTo("7MB auth_delay");
            assertThat(tenant.events()).extracting(Event::getReason).contains("Adopted");
            assertThat(drill(
                                    tenant,
                                    "{archive: %s, targetTime: '%s', query: 'select max(n) = 2 from early'}",
                                    tenant.archiveName(0),
                                    beforeAdoption)
                            .getStatus())
                    .matches(outcome -> outcome.phase() == RestoreDrill.Phase.PASSED);
            assertThat(pods).as("two instances, each restarted once").hasSize(4);

            tenant.delete().awaitGone();
        }

        assertThat(tenant.newestArchive().seal())
                .matches(seal -> seal.basis() == Seal.Basis.FINAL && seal.storeInspected());
        assertThat(platform().admin().namespaces().withName(namespace).get()).isNull();
        plugin("restore", tenant.name).succeeded();
        assertThat(made.password())
                .as("in the Secret that CloudNativePG had made")
                .isEqualTo(password);
        assertThat(made.psql("select count(*) from rows where n <= " + writes.acknowledged()))
                .isEqualTo(String.valueOf(writes.acknowledged()));
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE)
                        .newestArchive()
                        .objectStore()
                        .destinationPath())
                .startsWith("s3://backups/tenants/");
    }

    @Test
    default void aClusterThatWasRecreatedOverItsVolumesIsTakenBackIntoAFolderOfItsOwn() {
        Sample tenant = withRow(sample().withClass("onExistingArchive: Restore"));
        Kubectl kubectl = platform().kubectl();
        ObjectNode saved = Json.tree(tenant.cluster()).without("status");
        saved.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        String allow = MetadataKeys.PREFIX + "allow-delete";

        // As Velero leaves it: the claims have no owner, and the Cluster has another UID.
        kubectl.run("annotate", "-n", tenant.namespace(), "cluster/db", "pvc/db-1", allow + "=true");
        kubectl.run(
                "patch",
                "-n",
                tenant.namespace(),
                "pvc/db-1",
                "--type=merge",
                "-p",
                "metadata: {ownerReferences: null}");
        kubectl.run("delete", "-n", tenant.namespace(), "cluster/db", "--cascade=foreground");
        kubectl.run("annotate", "-n", tenant.namespace(), "pvc/db-1", allow + "-");
        tenant.await("DatabaseReady", "VolumesLeft");
        kubectl.feed(saved.toString(), "create", "-f", "-").orThrow();
        assertThat(tenant.await("DatabaseReady", "ArchiveMissing")).contains(tenant.clusterUid());

        tenant.with("environments: [{name: default, postgres: {adopt: {name: db, uid: %s}}}]", tenant.clusterUid())
                .active();

        assertThat(tenant.archives())
                .extracting(archive -> archive.getSpec().phase())
                .containsExactly(TenantArchive.Phase.LOST, TenantArchive.Phase.LIVE);
        assertThat(ClusterFacts.of(tenant.cluster()).serverName())
                .isEqualTo(tenant.newestArchive().serverName())
                .isNotEqualTo(tenant.archives().get(0).getSpec().serverName());
        tenant.sql("insert into rows values (2)");
        assertThat(tenant.delete().awaitGone().active().sql(ROWS)).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app", "postgres"})
    default void aClusterWhoseFirstDatabaseIsTheSuperusersIsAdoptedAndRestored(String database) {
        Sample tenant = sample().applyClass();
        String namespace = tenant.namespace();
        var made = HandMadeCluster.start(
                platform(),
                namespace,
                platform().bucket(tenant.name),
                1,
                "{database: " + database + ", owner: postgres}",
                "enableSuperuserAccess: true");
        String password = made.password();

        plugin("adopt", namespace, "--tenant", tenant.name, "--class", tenant.name, "--yes")
                .succeeded();
        tenant.sql(CREATE + "; insert into rows values (1)");
        assertThat(made.password()).isEqualTo(password);
        assertThat(BootstrapPlan.ownerSecret(made.cluster())).isEqualTo("pg-app");
        assertThat(platform()
                        .admin()
                        .resources(Backup.class)
                        .inNamespace(namespace)
                        .list()
                        .getItems())
                .extracting(backup -> backup.getStatus().getPhase())
                .containsOnly("completed");
        assertThat(plugin("report", tenant.name).succeeded())
                .contains("was adopted at")
                .doesNotContain("started empty");

        plugin("drill", tenant.name).succeeded();

        tenant.delete().awaitGone().withoutVolumes();
        plugin("restore", tenant.name).succeeded();
        assertThat(tenant.sql(ROWS)).containsExactly("1");
        assertThat(made.password()).isEqualTo(password);

        Eventually.holds(
                () -> plugin("archive", "erase", tenant.archiveName(0), "--yes").succeeded());
        Eventually.holds(
                () -> assertThat(platform().kubectl().run("get", "secrets", "-n", "tenant-system", "-o", "name"))
                        .doesNotContain("adopted-" + namespace));
    }
}
