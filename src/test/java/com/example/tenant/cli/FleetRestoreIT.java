package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** kubectl tenant restore --all and --selector. */
class FleetRestoreIT {
    private final Rig rig = Rig.shared();

    @Test
    void aLostClustersTenantsComeBackAFewAtATimeAndTheCommandCanBeRunAgain() {
        Sample first = Sample.on(rig);
        Platform.Bucket bucket = rig.bucket(first.name);
        Sample second = Sample.on(rig);
        Sample ownStore =
                Sample.on(rig).with("postgres: {backup: {objectStore: {destinationPath: 's3://backups/own'}}}");
        Sample deleted = Sample.on(rig);
        List<Sample> all = List.of(first, second, ownStore, deleted);
        all.forEach(tenant -> tenant.storingIn(bucket).apply());
        rig.kubectl()
                .run(
                        "label",
                        "tenant",
                        first.name,
                        second.name,
                        deleted.name,
                        "tier=gold",
                        "kustomize.toolkit.fluxcd.io/name=tenants");
        all.forEach(tenant ->
                tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("create table kept as select '" + tenant.name + "'"));
        deleted.delete();
        Stream.of(first, second, ownStore)
                .forEach(tenant ->
                        Plugin.on(rig.kubectl(), "", "backup", tenant.name).succeeded());
        deleted.awaitGone();
        Eventually.holds(() -> bucket.shell("grep -q Final tenants/" + deleted.name + "/*/*/archive.json"));
        Stream.of(first, second)
                .forEach(tenant -> Eventually.holds(
                        () -> bucket.shell("grep -q gold tenants/" + tenant.name + "/*/*/archive.json")));

        try (Platform.Elsewhere elsewhere = rig.elsewhere(List.of())) {
            var rebuilt = (Rig) elsewhere.platform();
            Kubectl kubectl = rebuilt.kubectl();
            List<Sample> moved = all.stream()
                    .map(tenant -> tenant.movedTo(rebuilt).applyClass())
                    .toList();
            Plugin.on(kubectl, "", "restore", "--all").failedWith("archive discover");
            Plugin discovery = Plugin.on(kubectl, "", "archive", "discover", "--all-classes");
            assertThat(discovery.succeeded().lines().skip(1)).hasSize(3);
            assertThat(discovery.err()).contains("no archive of " + ownStore.name);

            Plugin unconfirmed = Plugin.on(kubectl, "", "restore", "--all");
            unconfirmed.failedWith("not confirmed");
            assertThat(unconfirmed.out())
                    .contains(
                            "The Tenant " + first.name + " comes from the store", "they were deleted: " + deleted.name);
            assertThat(moved).allMatch(tenant -> tenant.tenant() == null);

            List<Sample> gold = moved.subList(0, 2).stream()
                    .sorted(Comparator.comparing(tenant -> tenant.name))
                    .toList();
            rebuilt.cnpg().fail(gold.get(0).namespace(), Fault.NEVER_STARTS);
            Plugin broken = Plugin.on(
                    kubectl, "restore\n", "restore", "-l", "tier=gold", "--concurrent", "1", "--timeout", "1s");
            broken.failedWith("not done after");
            assertThat(broken.out())
                    .containsPattern(gold.get(0).name + " +goes on in the cluster")
                    .containsPattern(gold.get(1).name + " +not begun");
            assertThat(gold.get(1).tenant()).isNull();
            String begun =
                    Eventually.present(gold.get(0)::cluster).getMetadata().getUid();

            moved.get(2).applyTenant();
            assertThat(Plugin.on(kubectl, "", "archive", "discover", "--all-classes")
                            .succeeded())
                    .containsPattern(ownStore.archiveName(0) + " .* imported");
            var again = new FutureTask<>(
                    () -> Plugin.on(kubectl, "restore\n", "restore", "--all", "--concurrent", "2", "--timeout", "5m"));
            new Thread(again).start();
            Eventually.present(gold.get(1)::tenant);
            rebuilt.cnpg().mend(gold.get(0).namespace());

            assertThat(Unchecked.get(again::get).succeeded()).contains("Restored 3 of 3 tenants.");
            assertThat(moved.subList(0, 3))
                    .allSatisfy(tenant ->
                            assertThat(tenant.sql("select * from kept")).containsExactly(tenant.name));
            assertThat(gold.get(0).clusterUid())
                    .as("a restore that was under way is not begun again")
                    .isEqualTo(begun);
            assertReadyForGit(gold.get(1).tenant());
            assertThat(moved.get(3).tenant()).isNull();
            assertThat(Plugin.on(kubectl, "", "restore", "--all").succeeded()).contains("Nothing to restore");
        }
    }

    private static void assertReadyForGit(Tenant restored) {
        assertThat(restored.getMetadata().getLabels()).isEqualTo(Map.of("tier", "gold"));
        assertThat(restored.getMetadata().getManagedFields().stream()
                        .collect(Collectors.toMap(
                                entry -> entry.getManager(), entry -> Json.write(entry.getFieldsV1()), String::concat)))
                .as("a sync from Git takes over all but the request")
                .hasEntrySatisfying(
                        "tenant-plugin",
                        fields -> assertThat(fields).contains("f:restoreFrom").doesNotContain("f:displayName"))
                .hasEntrySatisfying(
                        "kubectl-client-side-apply",
                        fields -> assertThat(fields).contains("f:displayName").doesNotContain("f:restoreFrom"));
    }

    @Test
    void adoptedFoldersOwnStoresAndUnnamedSnapshotsAreNamedAsMissing() {
        String name = Sample.on(rig).name;
        rig.kubectl().apply("""
                apiVersion: tenant.example.com/v1
                kind: TenantArchive
                metadata: {name: %1$s-disk-1-0a1b2c3d}
                spec:
                  tenant: %1$s
                  tenantLabels: {case: %1$s}
                  environment: disk
                  life: 1
                  createdAt: "2026-03-01T00:00:00Z"
                  namespace: %1$s-disk
                  clusterName: db
                  clusterUID: 0a1b2c3d-0000-4000-8000-000000000000
                  storage: {size: 1Gi}
                  databases: [{name: app, owner: app}]
                  method: volumeSnapshot
                  serverName: db-20260301t000000-0a1b2c3d
                  tenantSpec:
                    displayName: Scattered
                    namespacePrefix: %1$s
                    environments:
                      - {name: disk}
                      - {name: preview, ephemeral: true}
                      - {name: own, postgres: {backup: {objectStore: {destinationPath: "s3://own"}}}}
                      - {name: old, namespace: %1$s-shop, postgres: {adopt: {name: pg, uid: 5f0c1d2e-3a4b-4c5d-8e6f-7a8b9c0d1e2f}}}
                """.formatted(name));

        Plugin restore = Plugin.on(rig.kubectl(), "", "restore", "-l", "case=" + name);

        assertThat(restore.status()).as(restore.err()).isEqualTo(1);
        assertThat(restore.out().lines().filter(line -> line.startsWith("missing: ")))
                .satisfiesExactly(
                        line -> assertThat(line).contains(name + "/disk", "volume snapshots"),
                        line -> assertThat(line).contains(name + "/old", "adopted"),
                        line -> assertThat(line).contains(name + "/own", "a store of its own"));
        assertThat(Sample.named(rig, name).tenant()).isNull();
    }

    @Test
    void aRestoreThatFailedBeginsAnewWhenTheCommandIsGivenAgain() {
        Sample tenant = Sample.on(rig).withClass("backup: {inspection: 'Off'}");
        Platform.Bucket bucket = rig.bucket(tenant.name);
        tenant.storingIn(bucket).active().sql("create table kept as select 1");
        tenant.delete().awaitGone().awaitVerification(0, Verification.Phase.PASSED);
        tenant.withoutVolumes();
        String folder = "cd tenants/" + tenant.name + "/default/"
                + tenant.newestArchive().serverName() + "; ";
        bucket.shell(folder + "mv base aside");
        Plugin failed = Plugin.on(rig.kubectl(), "", "restore", tenant.name, "--timeout", "3m");
        assertThat(failed.status()).as(failed.out() + failed.err()).isEqualTo(1);

        bucket.shell(folder + "mv aside base");
        Plugin.on(rig.kubectl(), "", "restore", tenant.name, "--timeout", "3m").succeeded();

        assertThat(tenant.sql("select * from kept")).containsExactly("1");
    }

    @Test
    void anOlderCopyIsNotTakenAMissingDatabaseDoesNotStartEmptyAndATenantThatWaitsHoldsUpNoOther() {
        Sample classless = Sample.on(rig);
        Platform.Bucket bucket = rig.bucket(classless.name);
        Sample moved = Sample.on(rig).with("postgres: {backup: {objectStore: {destinationPath: 's3://backups/new'}}}");
        Sample partial = Sample.on(rig)
                .with(
                        "environments: [{name: default}, {name: unread, postgres: {backup: {inspection: 'Off', objectStore: {destinationPath: 's3://backups/unread'}}}}]");
        List<Sample> all = List.of(classless, moved, partial);
        all.forEach(tenant -> tenant.storingIn(bucket).apply());
        all.forEach(tenant -> tenant.awaitPhase(TenantStatus.Phase.ACTIVE)
                .await("StoreInspected", tenant == partial ? "InspectionOff" : "AsDesired"));
        all.forEach(tenant -> Eventually.holds(() -> bucket.shell("ls */" + tenant.name + "/default/*/archive.json")));
        // What a move leaves behind in the class's store.
        bucket.shell("cp -r new/%1$s tenants/%1$s; find tenants/%1$s -type f -exec touch -d '1 hour ago' {} +"
                .formatted(moved.name));
        moved.sql("create table later as select 1");
        Plugin.on(rig.kubectl(), "", "backup", moved.name).succeeded();

        try (Platform.Elsewhere elsewhere = rig.elsewhere(List.of())) {
            Kubectl kubectl = elsewhere.platform().kubectl();
            List<Sample> rebuilt = all.stream()
                    .map(tenant -> tenant.movedTo(elsewhere.platform()).applyClass())
                    .toList();
            Plugin.on(kubectl, "", "archive", "discover", "--all-classes").succeeded();
            kubectl.run("delete", "postgresclass", classless.name);

            Plugin first = Plugin.on(kubectl, "", "restore", "--all", "--yes", "--concurrent", "1", "--timeout", "3m");

            assertThat(first.status()).as(first.out() + first.err()).isOne();
            assertThat(first.out())
                    .containsPattern(classless.name + " +waits: .*there is no PostgresClass")
                    .containsPattern(partial.name + " +restored")
                    .containsPattern("missing: " + moved.name + "/default: .* may have only an older copy")
                    .contains("missing: " + partial.name + "/unread");
            assertThat(rebuilt.get(2).await("DatabaseReady", "RestoreSourceMissing"))
                    .contains("not-found");
            assertThat(rebuilt.get(2).all(Cluster.class, "unread")).isEmpty();

            rebuilt.get(1).applyTenant();
            assertThat(Plugin.on(kubectl, "", "archive", "discover", "--all-classes")
                            .succeeded())
                    .containsPattern(moved.archiveName(0) + " .* later copy");
            rebuilt.get(0).applyClass();
            assertThat(Plugin.on(kubectl, "", "restore", "--all", "--yes", "--timeout", "3m")
                            .succeeded())
                    .containsPattern(partial.name + " +unread from");
            assertThat(rebuilt.get(1).sql("select * from later")).containsExactly("1");
        }
    }

    @Test
    void anArchiveWhoseStoreWasNotReadIsNotPointedAtTheCopyThatAMoveLeft() {
        Sample moved = Sample.on(rig).with("postgres: {backup: {objectStore: {destinationPath: 's3://backups/new'}}}");
        Platform.Bucket bucket = rig.bucket(moved.name);
        moved.storingIn(bucket).active().await("StoreInspected", "AsDesired");
        Eventually.holds(() -> bucket.shell("ls new/" + moved.name + "/default/*/archive.json"));
        bucket.shell(
                "mkdir -p tenants; cp -r new/%1$s tenants/%1$s; find tenants/%1$s -type f -exec touch -d '1 hour ago' {} +"
                        .formatted(moved.name));

        try (Platform.Elsewhere elsewhere = rig.elsewhere(List.of())) {
            var rebuilt = (Rig) elsewhere.platform();
            Kubectl kubectl = rebuilt.kubectl();
            rebuilt.stopOperator();
            moved.movedTo(rebuilt).applyClass().applyTenant();
            Plugin.on(kubectl, "", "archive", "discover", "--all-classes").succeeded();
            // Without the Tenant, nothing names its own store.
            kubectl.run("delete", "tenant", moved.name);

            Plugin again = Plugin.on(kubectl, "", "archive", "discover", "--all-classes");

            assertThat(kubectl.run(
                            "get",
                            "tenantarchive",
                            moved.archiveName(0),
                            "-o",
                            "jsonpath={.spec.objectStore.destinationPath}"))
                    .startsWith("s3://backups/new/");
            assertThat(again.succeeded()).containsPattern(moved.archiveName(0) + " .* known");
            assertThat(again.err()).contains("stays in s3://backups/new/", "another copy, in s3://backups/tenants/");
        }
    }

    @Test
    void aRestoreToAnEarlierMomentThatIsUnderWayIsFollowedAndNotChanged() {
        Sample tenant = Sample.on(rig);
        tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1 n");
        rig.kubectl().run("label", "tenant", tenant.name, "case=" + tenant.name);
        String mistake = tenant.sql("with gone as (delete from kept) select txid_current()")
                .get(0);
        tenant.delete().awaitGone();
        rig.cnpg().fail(tenant.namespace(), Fault.NEVER_STARTS);
        Plugin.on(rig.kubectl(), "", "restore", tenant.name, "--before-transaction", mistake, "--wait=false")
                .succeeded();
        TenantSpec asked = tenant.tenant().getSpec();

        Plugin fleet = Plugin.on(rig.kubectl(), "", "restore", "-l", "case=" + tenant.name, "--yes", "--timeout", "1s");

        assertThat(fleet.out()).contains("as its restoreFrom has asked already", "goes on in the cluster");
        assertThat(tenant.tenant().getSpec()).isEqualTo(asked);
        rig.cnpg().mend(tenant.namespace());
        assertThat(tenant.sql("select * from kept")).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({
        "restore, either a Tenant's NAME",
        "restore acme --all, either a Tenant's NAME",
        "restore --all --time 10m, for one tenant",
        "restore --all --wait=false, must wait",
        "restore --all --concurrent 0, at least 1",
        "restore -l tier==a==b, is not a label selector"
    })
    void whatMakesNoSenseForAFleetIsRefused(String words, String cause) {
        Plugin.on(rig.kubectl(), "", words.split(" ")).failedWith(cause);
    }
}
