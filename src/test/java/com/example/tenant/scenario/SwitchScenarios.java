package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation.Phase;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.cli.Plugin;
import com.example.tenant.drill.Drills;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rewinds, replacements, changes of storage and their undoing: the Cluster goes on with other volumes. */
public interface SwitchScenarios extends Scenario {
    String RESTORE =
            "environments: [{name: default, postgres: {restoreFrom: {environment: default, targetTime: '%s', replaces: %s}}}]";

    @Test
    @Tag("smoke")
    default void aRewindUndoesABadDeleteAndAnUnreachableOneTouchesNothing() {
        Sample tenant = withRow(sample());
        List<Object> identity = tenant.identity();
        String uid = tenant.clusterUid();
        String beforeMistake = now(tenant);
        tenant.sql("delete from rows; insert into rows values (2)");

        String neverCommitted =
                "environments: [{name: default, postgres: {restoreFrom: {environment: default, targetXID: 4000000, replaces: %s}}}]";
        assertThat(tenant.with(neverCommitted, uid).apply().await("DatabaseReady", "RehearsalFailed"))
                .contains("untouched", "recovery ended before configured recovery target was reached");
        assertThat(tenant.events()).extracting(Event::getReason).doesNotContain("WritersShutOut");
        String scratch = tenant.awaitOperation(0, Phase.FAILED).getStatus().scratchNamespace();
        Eventually.holds(() -> assertThat(
                        platform().admin().namespaces().withName(scratch).get())
                .isNull());
        tenant.awaitErased(1);

        tenant.with(RESTORE, beforeMistake, uid).apply().awaitOperation(1, Phase.SUCCEEDED);
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql(ROWS)).containsExactly("1");
        assertThat(tenant.identity()).isEqualTo(identity);
        assertThat(tenant.archives().get(0).seal().basis()).isEqualTo(Seal.Basis.SWITCHED);
        assertThat(tenant.awaitVerification(0, Verification.Phase.PASSED).reached())
                .isEqualTo(tenant.archives().get(0).seal().end().lsn());
        assertThat(tenant.disk(tenant.volume(0, "db-1")).getSpec().getPersistentVolumeReclaimPolicy())
                .isEqualTo("Retain");

        String staging = "environments: [{name: default}, {name: staging, postgres: {restoreFrom: {%s}}}]";
        assertThat(tenant.with(staging, "archive: " + tenant.archiveName(0))
                        .active()
                        .sql("staging", ROWS))
                .as("the replaced data")
                .containsExactly("2");
        tenant.with(
                        staging,
                        "environment: default, replaces: "
                                + tenant.cluster("staging").getMetadata().getUid())
                .apply()
                .awaitOperation(2, Phase.SUCCEEDED);
        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("staging", ROWS))
                .as("refreshed")
                .containsExactly("1");
    }

    @Test
    default void aBadUpdateIsFoundAndRewoundAndTheRewindIsUndone() {
        Sample tenant = sample().withClass("instances: 2").active();
        tenant.sql(
                CREATE
                        + "; create table prices as select generate_series(1, 50) n, 10 price; create unlogged table cache as select 1 n");
        var writes = new Writes(() -> tenant.connect("default"), 0.05);
        int earlier;
        String mistake;
        try (writes) {
            earlier = writes.awaitMore();
            mistake = tenant.sql("with changed as (update prices set price = 0) select txid_current()")
                    .get(0);
            writes.awaitMore();
        }
        platform().startWorker();
        assertThat(plugin("history", tenant.name, "--since", "10m", "--table", "prices")
                        .succeeded())
                .containsPattern(" " + mistake + " +app.public.prices +- +50 +-")
                .doesNotContain("rows");
        String asked = Plugin.on(
                        platform().kubectl(),
                        tenant.name + "\n",
                        "restore",
                        tenant.name,
                        "--before-transaction",
                        mistake,
                        "--timeout",
                        "10m")
                .succeeded();
        assertThat(asked)
                .contains("about 15 seconds", "from the transaction " + mistake, "kubectl tenant undo " + tenant.name);
        assertThat(tenant.sql("select sum(price) from prices")).containsExactly("500");
        assertThat(tenant.sql("select count(*) from rows where n <= " + earlier))
                .containsExactly(String.valueOf(earlier));
        assertThat(Integer.parseInt(tenant.sql("select count(*) from rows").get(0)))
                .isLessThan(writes.acknowledged());
        RestoreFrom rewind = tenant.operations().get(0).getSpec().restoreFrom();
        tenant.sql("insert into rows values (-1)");

        assertThat(plugin("undo", tenant.name, "--yes", "--timeout", "10m").succeeded())
                .contains("from the retained volumes");
        assertThat(tenant.sql("select count(*) from rows")).containsExactly(String.valueOf(writes.acknowledged()));
        assertThat(tenant.sql("select sum(price) from prices union all select n from cache"))
                .containsExactly("0", "1");
        assertThat(plugin("report", tenant.name).succeeded())
                .contains("the rewind to the archive " + tenant.archiveName(0) + " before the transaction " + mistake
                        + ": Succeeded");

        // Git returns to the first request.
        tenant.with("environments: [{name: default, postgres: {restoreFrom: %s}}]", Json.write(rewind))
                .active()
                .awaitAnotherPass();
        assertThat(tenant.operations()).hasSize(2);
        assertThat(tenant.cluster().getStatus().getReadyInstances()).isEqualTo(2);

        tenant.awaitVerification(1, Verification.Phase.PASSED);
        tenant.withoutVolumes(1);
        assertThat(plugin("undo", tenant.name, "--yes", "--timeout", "10m").out())
                .contains("from the backups", "is restored, but not all of it: the unlogged tables");
        assertThat(tenant.sql("select sum(price) from prices union all select n from rows where n < 0"))
                .containsExactly("500", "-1");
    }

    @Test
    default void aDatabaseMovesToAnotherClassAndASmallerSizeWithEveryAcknowledgedRow() {
        Sample tenant = sample().withClass("storage: {size: 2Gi}").active();
        tenant.sql(CREATE + "; create unlogged table cache (n int)");
        List<Object> identity = tenant.identity();
        String storageClass = platform().otherStorageClass();
        assertThat(tenant.with("postgres: {storage: {size: 1Gi, storageClass: %s}}", storageClass)
                        .apply()
                        .await("DatabaseReady", "ChangeNotApplied"))
                .contains("postgres.approve.size: 1Gi", "postgres.approve.storageClass");

        assertThat(tenant.with("postgres: {approve: {size: 1Gi, storageClass: %s}}", storageClass)
                        .apply()
                        .await("UpToDate", "OperationFailed"))
                .contains("untouched", "unlogged tables");
        tenant.sql("drop table cache");
        var writes = new Writes(() -> tenant.connect("default"), 0.05);
        try (writes) {
            writes.awaitMore();
            platform().admin().resource(tenant.awaitOperation(0, Phase.FAILED)).delete();
            tenant.awaitOperation(0, Phase.SUCCEEDED);
            writes.awaitMore();
        }
        System.out.println("A change of storage kept clients out for "
                + writes.longestGap().toSeconds() + " s");

        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("select count(*) from rows"))
                .containsExactly(String.valueOf(writes.acknowledged()));
        assertThat(tenant.identity()).isEqualTo(identity);
        assertThat(tenant.all(PersistentVolumeClaim.class)).singleElement().satisfies(claim -> {
            assertThat(claim.getSpec().getStorageClassName()).isEqualTo(storageClass);
            assertThat(claim.getSpec().getResources().getRequests().get("storage"))
                    .hasToString("1Gi");
        });
        tenant.delete().awaitGone();
        RestoreDrill drill = drill(
                tenant,
                "{archive: %s, query: 'select count(*) = %d from rows'}",
                tenant.archiveName(2),
                writes.acknowledged());
        assertThat(Drills.phase(drill)).as(drill.getStatus().message()).isEqualTo(RestoreDrill.Phase.PASSED);
    }
}
