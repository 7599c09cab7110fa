package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.Lineage;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an upgrade or a move needs before it may give up the old data. */
class LineageEndTest {
    private final World world = new World();
    private SimulatedDatabase database = world.add();
    private Taken backup = database.goodBackup();

    private BackupFlaws flaws() {
        return new BackupFlaws(
                database.facts(),
                database.archive.getSpec(),
                Lineage.current(List.of(database.archive), database.facts()),
                database.inventory(),
                Instant.MIN,
                world.now);
    }

    private LineageEnd at(DatabaseEnd end) {
        return new LineageEnd(flaws(), database.archive, backup.ref.name(), end);
    }

    private String objection() {
        return at(database.end()).objection().orElse("none");
    }

    private void useSnapshots(String endpoint, boolean independent) {
        database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, endpoint);
        database.archive = World.edited(database.archive, spec -> spec.put("independentSnapshots", independent));
        backup = database.goodBackup();
    }

    @Test
    void aValidBackupAndACleanStopSealTheArchiveOnceAndClearNothing() {
        assertThat(objection()).isEqualTo("none");

        at(database.end()).actions("30d").forEach(world::apply);

        Seal seal = database.archive.seal();
        assertThat(seal.backupName()).isEqualTo(backup.ref.name());
        assertThat(seal.end()).isEqualTo(database.end().position());
        assertThat(seal.clearedUIDs()).isEmpty();
        assertThat(database.archive.getSpec().eraseAfter()).isEqualTo("2026-03-31T12:00:00Z");
        assertThat(at(database.end()).actions("30d")).isEmpty();
    }

    @Test
    void anotherValidBackupDoesNotStandInForTheFinalOne() {
        Taken other = database.goodBackup();

        backup.onPrimary = false;
        assertThat(objection()).endsWith("is not valid: it may have run on a standby");
        backup.onPrimary = true;
        backup.ref = World.changed(backup.ref, world.now, List.of());
        assertThat(objection()).endsWith("is not valid: it is being deleted");
        backup.phase = "failed";
        assertThat(objection()).endsWith("is not valid: it failed: exit status 4");
        backup.listed = false;
        assertThat(objection()).endsWith("is not valid: it has gone");
        assertThat(flaws().newestValid().map(BackupFacts::ref)).contains(other.ref);
    }

    @Test
    void aBackupFromBeforeATablespaceWasAddedIsNotValid() {
        database.tablespacesSince = world.now.plusSeconds(1);

        assertThat(objection()).contains("a tablespace was added after it began");
        assertThat(flaws().newestValid()).isEmpty();
    }

    @Test
    void theLastWalMustHaveGoneToThisArchive() {
        database.archiving = false;
        assertThat(objection()).isEqualTo("its last WAL was not archived (exit status 4)");

        database.archiving = true;
        database.serverName = "elsewhere";
        assertThat(objection()).startsWith("its last WAL was not archived");

        database.serverName = "server";
        database.commits = 2;
        assertThat(objection()).endsWith("from the segment 000000010000000000000001 on");
    }

    @Test
    void anEndThatIsNotKnownIsNeverSafe() {
        assertThat(at(new DatabaseEnd("stop", null, null, null, false, null)).objection())
                .contains("it did not stop cleanly, so its last WAL was not archived");
        assertThat(at(DatabaseEnd.unreadable("stop", "no such file")).objection())
                .contains("its end could not be read from its volume: no such file");
    }

    @Test
    void anInspectedStoreMustHaveTheBackupAndTheLastSegment() {
        database.inspecting(InspectionMode.REQUIRED);
        assertThat(objection()).endsWith("the store has no WAL");

        database.commits = 1;
        database.inspect(null);
        assertThat(objection()).endsWith("the store has WAL up to 000000010000000000000000");

        database.archivedCommits = 1;
        database.inspect(null);
        assertThat(objection()).isEqualTo("none");

        backup.damaged = true;
        database.inspect(null);
        assertThat(objection()).endsWith("is not valid: a segment is missing");

        backup.inArchive = false;
        database.inspect(null);
        assertThat(objection()).endsWith("is not valid: it is not in the store");
    }

    @Test
    void snapshotsNeedAStoreForTheWalAndMustNotLiveInsideTheVolumes() {
        useSnapshots(null, true);
        assertThat(objection()).startsWith("it has no backup.objectStore");

        useSnapshots(World.OUTSIDE, false);
        assertThat(objection()).startsWith("its snapshots may live inside volumes");
    }

    @Test
    void independentSnapshotsAreRetainedBeforeTheArchiveIsSealed() {
        useSnapshots(World.OUTSIDE, true);

        assertThat(objection()).isEqualTo("none");
        assertThat(at(database.end()).actions(null))
                .hasExactlyElementsOfTypes(Action.RetainContent.class, Action.WriteArchive.class);
    }
}
