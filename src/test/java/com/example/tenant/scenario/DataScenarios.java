package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Queries;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The promise, shown with real rows. The same scenarios run against the stand-in and against real CloudNativePG. */
public abstract class DataScenarios
        implements RetentionScenarios,
                RoleScenarios,
                SnapshotScenarios,
                ReplicationScenarios,
                StoreScenarios,
                ErasureScenarios,
                UpgradeScenarios,
                SwitchScenarios,
                VaultScenarios,
                MoveScenarios,
                CopyScenarios,
                RolloutScenarios {
    /** Where the store is not read, CloudNativePG and PostgreSQL must still be heard. {@link StoreScenarios} has the other side. */
    private static final String UNINSPECTED = "backup: {inspection: 'Off'}";

    private String tenantName;

    protected String tenantName() {
        return tenantName;
    }

    @Override
    public Sample sample() {
        Sample sample = Sample.on(platform());
        tenantName = sample.name;
        return sample.storingIn(platform().bucket(sample.name));
    }

    private static Sample restoring(Sample sample, String archive) {
        return sample.with("environments: [{name: default, postgres: {restoreFrom: {archive: %s}}}]", archive);
    }

    @ParameterizedTest
    @CsvSource({"FINAL, Final, 1", "FINAL, Final, 2", "RECENT, Recent, 1", "RECENT, Recent, 2"})
    void everyAcknowledgedCommitSurvivesDeletion(Seal.Basis basis, String mode, int instances) {
        Sample tenant = sample().withClass(
                        "{instances: %d, onExistingArchive: Restore, deletion: {backup: %s}}", instances, mode)
                .active();
        String firstBackup = tenant.status().postgres().get(0).lastGoodBackup().name();
        tenant.sql(CREATE);
        var writes = new Writes(() -> tenant.connect("default"));
        int beforeDeletion;
        try (writes) {
            beforeDeletion = writes.awaitMore();
            tenant.delete().awaitGone();
        }

        Integer acknowledged = writes.acknowledged();
        assertThat(acknowledged).isGreaterThan(beforeDeletion);
        assertThat(tenant.newestArchive().seal().basis()).isEqualTo(basis);
        assertThat(tenant.newestArchive().seal().backupName().equals(firstBackup))
                .as("no new base backup")
                .isEqualTo(basis == Seal.Basis.RECENT);
        assertThat(tenant.newestArchive().retainedVolumes())
                .as("a standby's goes at once")
                .hasSize(1);
        assertThat(tenant.withoutVolumes().active().sql("select count(*) from rows where n <= " + acknowledged))
                .containsExactly(acknowledged.toString());
    }

    @Test
    @Tag("smoke")
    void oneRowOfAnIdleDatabaseComesBackWithItsRoles() throws SQLException {
        Sample tenant = withRow(
                sample().with(
                                "postgres: {databases: [{name: order_events, owner: shop}], roles: [{name: reporting, login: true, inRoles: [pg_read_all_data]}]}"));
        tenant.delete().awaitGone().withoutVolumes();

        restoring(tenant, tenant.archiveName(0)).active();

        assertThat(tenant.sql(ROWS)).containsExactly("1");
        assertThat(tenant.sql("select current_database() || ' ' || current_user"))
                .containsExactly("order_events shop");
        try (Connection reporting = asRole(tenant, "default", "reporting", "db-rw", "order_events")) {
            assertThat(Queries.run(reporting, ROWS)).containsExactly("1");
        }
        Eventually.holds(() -> assertThat(tenant.all(ObjectStore.class)).hasSize(1));
    }

    private Connection asRole(Sample tenant, String environment, String role, String service, String database) {
        String password =
                tenant.secret(environment, Names.roleSecret("db", role)).get("password");
        return Eventually.present(() -> DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + platform().portOf(tenant.namespace(environment), service) + "/"
                        + database + "?sslmode=disable",
                role,
                password));
    }

    @Test
    void eachLifeStaysRestorableAndTheUnchangedManifestBringsTheNewestBack() {
        Sample tenant = withRow(sample().withClass("onExistingArchive: Restore"));
        tenant.delete().awaitGone().active().sql("insert into rows values (2)");
        tenant.delete().awaitGone().active();
        assertThat(tenant.sql(ROWS)).containsExactly("1", "2");
        assertThat(tenant.archives())
                .extracting(archive -> archive.getSpec().serverName())
                .hasSize(3)
                .doesNotHaveDuplicates();

        tenant.with(
                        "environments: [{name: default}, {name: first, postgres: {restoreFrom: {archive: %s}}}, {name: second, ephemeral: true, postgres: {restoreFrom: {archive: %s}}}]",
                        tenant.archiveName(0), tenant.archiveName(1))
                .active();

        assertThat(tenant.sql("first", ROWS)).containsExactly("1");
        assertThat(tenant.sql("second", ROWS)).containsExactly("1", "2");
    }

    @Test
    void holdMakesNoEmptyDatabaseAndALeftoverRequestRewindsNothing() {
        Sample tenant = withRow(sample());
        tenant.delete().awaitGone().apply();
        assertThat(tenant.await("DatabaseReady", "ArchiveExists")).contains(tenant.archiveName(0), "restoreFrom");
        assertThat(tenant.cluster()).isNull();

        restoring(tenant, tenant.archiveName(0)).active().sql("insert into rows values (2)");
        tenant.delete().awaitGone().apply();
        assertThat(tenant.await("DatabaseReady", "ArchiveExists"))
                .contains(tenant.archiveName(1), "was applied already");
        assertThat(tenant.cluster()).isNull();

        assertThat(tenant.withClass("onExistingArchive: Restore").active().sql(ROWS))
                .containsExactly("1", "2");
    }

    @Test
    void aNewEnvironmentStartsFromALiveSiblingAtAPointInTime() {
        Sample tenant = withRow(sample());
        // Raised after the base backup, so only the WAL knows, and replaying it needs as much.
        String raised = "{name: default, postgres: {parameters: {max_connections: '120'}}}";
        tenant.with("environments: [%s]", raised).apply();
        Eventually.holds(() -> assertThat(tenant.sql("show max_connections")).containsExactly("120"));
        String time = now(tenant);
        tenant.sql("insert into rows values (2)");
        tenant.with(
                        "environments: [%s, {name: copy, postgres: {restoreFrom: {environment: default, targetTime: '%s'}}}]",
                        raised, time)
                .active();

        assertThat(tenant.sql("copy", ROWS)).containsExactly("1");
        assertThat(tenant.sql(ROWS)).containsExactly("1", "2");
        Eventually.holds(() -> assertThat(tenant.all(Secret.class, "copy")).noneMatch(Component.RESTORE::has));
    }

    @Test
    @Tag("smoke")
    void anUnreachableBucketBlocksDeletionWhileTheDatabaseServes() {
        Sample tenant = sample().withClass(UNINSPECTED).withClass("onExistingArchive: Restore");
        withRow(tenant);
        platform().bucket(tenant.name).setReachable(false);

        tenant.delete();
        Eventually.holds(() -> assertThat(tenant.status()
                        .condition("DeletionBlocked")
                        .orElseThrow()
                        .reason())
                .isIn("BackupFailed", "ArchivingFailing"));
        Eventually.holds(() -> assertThat(tenant.status()
                        .condition("DeletionBlocked")
                        .orElseThrow()
                        .message())
                .contains("connect"));
        tenant.sql("insert into rows values (2)");
        tenant.assertVolumeSurvives();
        assertThat(tenant.events()).extracting(Event::getReason).doesNotContain("WritersShutOut");

        platform().bucket(tenant.name).setReachable(true);
        assertThat(tenant.awaitGone().withoutVolumes().active().sql(ROWS)).containsExactly("1", "2");
    }

    @Test
    void exportedArchivesRestoreWhereNothingElseIsKnown() {
        Sample tenant = withRow(sample()).delete().awaitGone().withoutVolumes();
        String archive = tenant.archiveName(0);
        String exported =
                platform().kubectl().run("get", "tenantarchives", "-l", "tenant-id=" + tenant.name, "-o", "yaml");

        try (Platform.Elsewhere elsewhere = platform().elsewhere(tenant.archives())) {
            elsewhere.platform().kubectl().apply(exported);
            assertThat(restoring(tenant.movedTo(elsewhere.platform()), archive)
                            .active()
                            .sql(ROWS))
                    .containsExactly("1");
        }
    }

    @Test
    void aRestoreThatCannotWorkFailsVisiblyAndChangesNoArchive() {
        Sample tenant = withRow(sample().withClass(UNINSPECTED));
        ArchiveSpec sealed = tenant.delete().awaitGone().withoutVolumes().newestArchive();
        // CNPG itself commits after the shut-out's restart, so only the very end has no commit after it.
        String afterLastCommit = sealed.seal().sealedAt();
        String archive = tenant.archiveName(0);
        String files = fingerprint(tenant, sealed);
        String request = "environments: [{name: default, postgres: {restoreFrom: {archive: %s, targetTime: '%s'}}}]";

        tenant.with(request, archive, "2999-01-01T00:00:00Z").apply();
        assertThat(tenant.await("DatabaseReady", "RestoreFailed")).contains("cannot reach 2999");
        tenant.with(request, archive, afterLastCommit).apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "RestoreFailed"))
                .contains("recovery ended before configured recovery target was reached"));
        assertThat(fingerprint(tenant, sealed)).isEqualTo(files);

        platform().bucket(tenant.name).shell("rm -r " + folder(sealed));
        restoring(tenant, archive).apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "RestoreFailed"))
                .contains("no backup found with ID " + sealed.seal().backupID()));

        tenant.delete().awaitGone();
        assertThat(Json.tree(tenant.archives().get(0).getSpec()).<ObjectNode>without("retained"))
                .isEqualTo(Json.tree(sealed).without("retained"));
    }

    private String fingerprint(Sample tenant, ArchiveSpec archive) {
        String files = platform()
                .bucket(tenant.name)
                .shell("find " + folder(archive) + " -type f ! -name archive.json -exec cksum {} + | sort");
        assertThat(files).contains("data.tar");
        return files;
    }

    @Test
    void anApplicationWorksThroughThePoolerAndAReadOnlyRoleCannotWrite() throws SQLException {
        Sample tenant = withRow(
                sample().with(
                                "postgres: {pooler: {pgbouncer: {poolMode: transaction}, resources: {requests: {cpu: 10m}}}, databases: [{name: shop, schemas: [{name: sales}], extensions: [{name: pgcrypto}]}], roles: [{name: reporting, login: true, inRoles: [pg_read_all_data]}]}"));

        assertThat(tenant.secret("default", "db-shop").get("host")).startsWith("db-pooler.");
        tenant.sql("create table sales.salts as select gen_salt('md5')");
        assertThat(tenant.sql("select count(*) from sales.salts")).containsExactly("1");
        try (Connection reporting = asRole(tenant, "default", "reporting", "db-pooler", "shop")) {
            assertThat(Queries.run(reporting, ROWS)).containsExactly("1");
            assertThatThrownBy(() -> Queries.run(reporting, "insert into rows values (2)"))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void rowsFlowToASubscriberAndItsDrillTakesNoneOfThem() {
        String environments =
                "environments: [{name: default, postgres: {publications: [{name: feed, dbname: app, target: {allTables: true}}]}}, {name: mirror, postgres: {subscriptions: [%s]}}]";
        Sample tenant = withRow(sample().with(environments, ""));
        tenant.sql("mirror", CREATE);
        tenant.with(environments, "{name: feed, dbname: app, publicationName: feed, source: {environment: default}}")
                .active();
        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).containsExactly("1"));
        backUp(tenant, "mirror");

        String archive = tenant.status().postgres().get(1).archive();
        RestoreDrill drill = drill(
                tenant,
                "{archive: %s, keepFor: 1h, query: \"select current_setting('max_logical_replication_workers') = '0' and (select count(*) from pg_subscription) = 1\"}",
                archive);
        assertThat(drill.getStatus().phase()).as(drill.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
        tenant.sql("insert into rows select generate_series(2, 100)");

        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).hasSize(100));
        platform().admin().resource(drill).delete();
        Eventually.holds(() -> assertThat(platform()
                        .admin()
                        .namespaces()
                        .withName(drill.getStatus().namespace())
                        .get())
                .isNull());
    }

    @Test
    @Tag("smoke")
    void aDrillPassesASoundArchiveAndChangesNoFile() {
        Sample tenant = withRow(sample().with("deletion: {backup: Verified}"));
        ArchiveSpec sealed = tenant.delete().awaitGone().newestArchive();
        assertThat(sealed.seal().basis()).isEqualTo(Seal.Basis.VERIFIED);
        String archive = tenant.archiveName(0);
        String files = fingerprint(tenant, sealed);

        RestoreDrill.Outcome sound = drill(
                        tenant,
                        "{archive: %s, query: \"select count(*) = 1 and $$$(id) `id` ';$$ like '$(id)%%' from rows\"}",
                        archive)
                .getStatus();
        assertThat(sound.phase()).as(sound.message()).isEqualTo(RestoreDrill.Phase.PASSED);
        assertThat(sound.backupID()).isEqualTo(sealed.seal().backupID());
        assertThat(sound.restoreSeconds()).isNotNull();
        assertThat(fingerprint(tenant, sealed)).isEqualTo(files);

        assertFails(
                drill(tenant, "{archive: %s, query: delete from rows returning true}", archive),
                ".*read-only transaction.*");
    }

    private static void assertFails(RestoreDrill drill, String cause) {
        assertThat(drill.getStatus().phase()).isEqualTo(RestoreDrill.Phase.FAILED);
        assertThat(drill.getStatus().message()).matches(cause);
    }

    /** The query stays false until the application has written again, so no later try can pass before that. */
    @ParameterizedTest
    @CsvSource({
        ":, the query returned false",
        "truncate -s 3000001 $base, unexpected end of data",
        "rm $(find wals -name $first), first needed WAL|required checkpoint record"
    })
    void aFailedVerificationKeepsTheVolumeAndLetsClientsBackIn(String damage, String cause) {
        Sample tenant = withRow(sample().withClass(UNINSPECTED)
                .withClass("backup: {objectStore: {wal: {compression: none}, data: {compression: none}}}")
                .with("{deletion: {backup: Verified}, postgres: {drill: {query: select count(*) > 1 from rows}}}"));
        try (var hold = new DrillHold(platform().kubectl(), tenant)) {
            tenant.delete();
            platform()
                    .bucket(tenant.name)
                    .shell("cd " + folder(tenant.newestArchive()) + "; base=base/" + hold.awaitDrill()
                            + "/data.tar; first=$(tar -xOf $base backup_label | sed -n 's/^START WAL.*file \\(.*\\))/\\1/p'); "
                            + damage);
        }
        assertThat(tenant.awaitBlocked("VerificationFailed")).containsPattern(cause);
        tenant.assertVolumeSurvives();
        Eventually.holds(() -> tenant.sql("insert into rows values (2) on conflict do nothing"));

        assertThat(tenant.awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.VERIFIED);
    }
}
