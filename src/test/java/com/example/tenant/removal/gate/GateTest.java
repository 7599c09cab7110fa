package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of a removal, and what blocks it. */
class GateTest {
    private final World world = new World();
    private final SimulatedDatabase database = world.add();

    static void assertBlocked(Decision decision, Reason reason, String... words) {
        assertThat(decision.blocks()).extracting(Block::reason).contains(reason);
        assertThat(decision.blocks().stream().map(Block::message).collect(Collectors.joining()))
                .contains(words);
        assertThat(decision.actions())
                .noneMatch(action -> action instanceof Action.Delete
                        || action instanceof Action.Commit
                        || action instanceof Action.ShutOut);
    }

    @Test
    void takesTheStepsInOrder() {
        List<String> steps = new ArrayList<>();
        world.until(decision -> {
            decision.actions()
                    .forEach(action -> steps.add(decision.state() + " " + decision.step() + ": "
                            + (action instanceof Action.Delete delete
                                    ? delete.clearance() + " "
                                            + delete.clearance().onlyIfUnchanged()
                                    : action instanceof Action.TakeBackup take
                                            ? take.request().nameHint()
                                            : action.getClass().getSimpleName())));
            return decision.state() == Decision.State.FINISHED;
        });

        assertThat(steps)
                .containsExactly(
                        "BACKING_UP taking a backup: check",
                        "BACKING_UP shutting out writers: ShutOut",
                        "BACKING_UP taking the final backup: final",
                        "BACKING_UP stopping the database, so that its last WAL is archived: Stop",
                        "BACKING_UP reading the end of the database from its volume: ReadEnd",
                        "BACKING_UP sealing the archive: WriteArchive",
                        "DELETING passing the point of no return: Commit",
                        "DELETING deleting Clusters: KeepSecrets",
                        "DELETING deleting Clusters: Cluster env0/db true",
                        "DELETING deleting volumes: PersistentVolumeClaim env0/db-1 false",
                        "DELETING deleting the database's other objects: KeepSecrets",
                        "DELETING deleting the database's other objects: ScheduledBackup env0/db false",
                        "DELETING deleting namespaces: KeepSecrets",
                        "DELETING deleting namespaces: Namespace env0 false");
        Seal seal = database.archive.getSpec().seal();
        assertThat(seal.backupName()).isEqualTo(database.newest().ref.name());
        assertThat(seal.clearedUIDs()).hasSize(2).contains(database.uid);
        assertThat(seal.waivedUIDs()).isNull();
    }

    @Test
    void objectsWithoutFinalizersAreDeletedInTheSameStepAsTheirNamespaceAndBeforeIt() {
        database.databaseObjects.replaceAll(World::withoutFinalizers);
        List<Decision> decisions = new ArrayList<>();
        world.until(decision -> {
            decisions.add(decision);
            return decision.step().equals(Gate.DELETING_NAMESPACES);
        });

        Decision last = decisions.get(decisions.size() - 1);
        assertThat(decisions.get(decisions.size() - 2).step()).isEqualTo("deleting volumes");
        assertThat(last.actions())
                .map(action -> action instanceof Action.Delete delete
                        ? delete.clearance().toString()
                        : action.getClass().getSimpleName())
                .containsExactly("KeepSecrets", "ScheduledBackup env0/db", "Namespace env0");
        assertThat(last.waitsAfterwards()).isTrue();
    }

    @Test
    void waitingForTheFirstBackupNeedsNoAttention() {
        Block block = world.decide().blocks().get(0);
        assertThat(block.reason().word()).isEqualTo("AwaitingBackup");
        assertThat(block.needsAttention()).isFalse();
        database.archiving = false;
        assertThat(world.decide().blocks().get(0).needsAttention()).isTrue();
        assertThat(world.decide().state()).isEqualTo(Decision.State.IDLE);
    }

    @Test
    void nothingHappensBeforeTheGracePeriodEnds() {
        world.grace = Duration.ofHours(1);
        assertThat(world.decide())
                .isEqualTo(new Decision(
                        Decision.State.IDLE,
                        "everything keeps running until the grace period ends at 2026-03-01T13:00:00Z",
                        List.of(),
                        List.of()));
        world.pass(world.grace);
        assertThat(world.decide().actions()).singleElement().isInstanceOf(Action.TakeBackup.class);
    }

    @Test
    void protectionBlocksAndUndoesUntilThePointOfNoReturn() {
        world.untilAction(Action.Commit.class);
        world.protect = true;
        assertBlocked(world.decide(), Reason.PROTECTED, "env0", "deletion.protected");
        assertThat(world.decide().actions())
                .hasExactlyElementsOfTypes(Action.WriteArchive.class, Action.LetClientsIn.class);

        world.committed = true;
        world.grace = Duration.ofDays(1);
        assertThat(world.decide().actions()).hasExactlyElementsOfTypes(Action.KeepSecrets.class, Action.Delete.class);
    }

    @Test
    void oneFailingDatabaseKeepsTheOthersOpenAndWhole() {
        SimulatedDatabase broken = world.add();
        world.untilAction(Action.Commit.class);
        broken.archiving = false;

        assertBlocked(world.step(), Reason.ARCHIVING_FAILING, "env1/db", "its last WAL was not archived");

        assertThat(world.databases)
                .allMatch(each -> !each.rejects && each.archive.getSpec().seal() == null);
        assertThat(broken.gate.failures()).isOne();
        assertThat(database.gate.failures()).isZero();
        database.runCnpg();
        assertBlocked(world.decide(), Reason.ARCHIVING_FAILING, "exit status 4");
        assertThat(world.decide().actions()).isEmpty();
    }

    @Test
    void clientsStayOutWhileASealMayStand() {
        world.untilAction(Action.Commit.class);
        world.unknown.add("archives");
        world.step();
        world.pass(Duration.ofDays(1));
        assertThat(world.decide().actions()).isEmpty();
    }

    @Test
    void unknownEvidenceBlocksAndLiftsOnlyOnceItHasLasted() {
        world.untilAction(Action.Commit.class);
        world.unknown.add("backups are forbidden");
        assertBlocked(world.decide(), Reason.EVIDENCE_UNAVAILABLE, "backups are forbidden");
        assertThat(world.decide().actions()).isEmpty();

        world.pass(World.TIMEOUTS.restart().plusSeconds(1));
        assertThat(world.step().actions())
                .hasExactlyElementsOfTypes(Action.WriteArchive.class, Action.LetClientsIn.class);
        assertThat(world.decide().actions()).isEmpty();
    }

    @Test
    void aForeignClusterBlocksUntilItIsWaivedAndTakesItsVolumesAlong() {
        var other = new SimulatedDatabase(world, "env0", BackupConfig.Method.PLUGIN, World.OUTSIDE);
        other.cluster = world.ref(Cluster.class, "env0", "handmade");
        database.foreign.add(other.facts());
        database.volumes.add(new VolumeFacts(
                World.changed(
                        world.ref(PersistentVolumeClaim.class, "env0", "handmade-1"),
                        null,
                        List.of(other.cluster.uid())),
                "handmade",
                false,
                null,
                false,
                null,
                null,
                false));
        assertBlocked(
                world.decide(), Reason.FOREIGN_CLUSTER, "handmade", other.cluster.uid(), MetadataKeys.WAIVE_BACKUP);
        assertThat(world.decide().blocks()).hasSize(1);

        world.waived.add(other.cluster.uid());
        world.finish();
        assertThat(database.volumes).isEmpty();
    }

    @Test
    void disablingADatabaseLeavesTheNamespaceAndOtherVolumes() {
        database.extent = TenantStatus.Extent.DATABASE;
        VolumeFacts unrelated = database.addVolume("other", false);
        world.finish();
        assertThat(database.volumes).containsExactly(unrelated);
        assertThat(database.namespaceRef).isNotNull();
    }

    @Test
    void aDatabaseThatIsReplacedLeavesItsPasswordsToItsSuccessor() {
        database.extent = TenantStatus.Extent.DATABASE;
        database.hasSuccessor = true;
        ObjectRef password = world.ref(Secret.class, "env0", "db-role-app");
        database.databaseObjects.add(password);
        world.finish();
        assertThat(database.databaseObjects).containsExactly(password);
    }

    @Test
    void volumesOfAVanishedClusterBlockUntilWaivedAndTheArchiveRecordsIt() {
        database.cluster = null;
        String volume = database.volumes.get(0).ref().uid();
        assertBlocked(world.decide(), Reason.ORPHANED_VOLUME, "db-1", volume);

        world.waived.add(volume);
        world.finish();
        assertThat(database.archive.getSpec().phase()).isEqualTo(TenantArchive.Phase.LOST);
        assertThat(database.archive.getSpec().seal())
                .extracting(Seal::basis, Seal::waivedUIDs)
                .containsExactly(Seal.Basis.WAIVED, List.of(volume));
    }

    @Test
    void aVanishedClusterWithNothingLeftIsOnlyMarkedLost() {
        database.cluster = null;
        database.volumes.clear();
        world.finish();
        assertThat(database.archive.getSpec().lostAt()).isNotNull();
        assertThat(database.archive.getSpec().seal()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLastSnapshotsOfALostClusterAreSavedWithOrWithoutTheirBackup(boolean listed) {
        SimulatedDatabase lost = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, null);
        Taken good = lost.goodBackup();
        world.pass(Duration.ofHours(1));
        lost.goodBackup().snapshotReady = false;
        lost.goodBackup().life = "earlier";
        lost.backups.forEach(backup -> backup.listed = listed);
        lost.cluster = null;
        lost.volumes.clear();
        world.finish();
        assertThat(good.contentRetained).isTrue();
        assertThat(lost.archive.getSpec().seal().basis()).isEqualTo(Seal.Basis.SALVAGED);
        assertThat(lost.archive.getSpec().seal().snapshots())
                .extracting(Seal.Snapshot::handle)
                .containsExactly("handle-" + good.ref.name());
    }

    @Test
    void anArchiveThatNeverGotItsClusterIsClosed() {
        database.cluster = null;
        database.volumes.clear();
        database.archive = World.edited(database.archive, spec -> spec.remove("clusterUID"));
        world.finish();
        assertThat(database.archive.getSpec().seal().basis()).isEqualTo(Seal.Basis.NEVER_STARTED);
    }

    @Test
    void aWaiverNeedsTheUidOfThisLifeAndIsRecorded() {
        database.archiving = false;
        world.waived.add("another");
        assertBlocked(world.decide(), Reason.ARCHIVING_FAILING, database.uid);
        world.waived.add(database.uid);
        world.finish();
        assertThat(database.archive.getSpec().seal().basis()).isEqualTo(Seal.Basis.WAIVED);
        assertThat(database.archive.getSpec().seal().waivedUIDs()).contains(database.uid);
    }

    @ParameterizedTest
    @CsvSource({"nothing, true", "a pod, false", "a primary, false", "a ready volume, false", "an older volume, false"})
    void onlyAClusterThatDemonstrablyNeverRanNeedsNoBackup(String sign, boolean passes) {
        database.volumes.clear();
        database.primary = sign.equals("a primary") ? "db-1" : null;
        database.pods = sign.equals("a pod")
                ? database.pods
                : List.of(new InstanceFacts("other-1", "uid", "other", true, null));
        world.pass(Duration.ofSeconds(sign.equals("an older volume") ? -1 : 0));
        database.addVolume("db", !sign.equals("a ready volume"));
        world.pass(Duration.ofSeconds(1));

        world.step();
        assertThat(Optional.ofNullable(database.archive.getSpec().seal()).map(Seal::basis))
                .isEqualTo(passes ? Optional.of(Seal.Basis.NEVER_STARTED) : Optional.empty());
    }

    @Test
    void anEphemeralEnvironmentHasNoGate() {
        database.ephemeral = true;
        database.addVolume("orphan", false);
        world.finish();
        assertThat(database.backups).isEmpty();
    }

    @Test
    void aVolumeThatAppearsAfterTheSealIsSealedToo() {
        world.untilAction(Action.Commit.class);
        String late = database.addVolume("db", false).ref().uid();
        world.finish();
        assertThat(database.archive.getSpec().seal().clearedUIDs()).contains(late);
    }

    @Test
    void aBackupThatVanishesAfterThePointOfNoReturnIsTakenAgain() {
        world.untilAction(Action.Delete.class);
        database.newest().listed = false;
        assertThat(world.step().actions())
                .hasExactlyElementsOfTypes(Action.WriteArchive.class, Action.LetClientsIn.class);
        world.pass(Duration.ofMinutes(2));
        world.finish();
        assertThat(database.archive.getSpec().seal().backupName())
                .isEqualTo(database.newest().ref.name());
    }

    @Test
    void whatWillNotGoIsNamed() {
        world.untilAction(Action.Delete.class);
        database.cluster = World.changed(database.cluster, world.now, List.of());
        assertThat(world.decide())
                .isEqualTo(new Decision(Decision.State.DELETING, "deleting Clusters", List.of(), List.of()));
        world.pass(World.TIMEOUTS.queue().plusSeconds(1));
        assertBlocked(world.decide(), Reason.REMOVAL_STUCK, "Cluster env0/db", "example.com/held");

        database.namespaceRef = World.changed(database.namespaceRef, database.cluster.deletingSince(), List.of());
        database.cluster = null;
        assertBlocked(
                world.until(decision -> decision.step().equals("deleting namespaces")),
                Reason.REMOVAL_STUCK,
                "Namespace env0",
                "a finalizer remains");
    }

    @Test
    void aClusterThatSomeoneElseIsDeletingBlocksAndKeepsItsArchive() {
        database.cluster = World.changed(database.cluster, world.now, List.of());
        assertBlocked(world.decide(), Reason.DATABASE_UNAVAILABLE, "being deleted");
        TenantArchive sealed = Archives.sealed(
                database.archive,
                SealBuilder.builder()
                        .basis(Seal.Basis.FINAL)
                        .sealedAt("")
                        .clearedUIDs(List.of())
                        .build(),
                database.uid);
        assertThat(Gate.callOff(database.facts(), sealed)).isEmpty();
    }

    @Test
    void callingOffOpensTheArchiveBeforeWritersReturn() {
        assertThat(Gate.callOff(database.facts(), database.archive)).isEmpty();
        world.untilAction(Action.Commit.class);
        assertThat(Gate.callOff(database.facts(), database.archive))
                .hasExactlyElementsOfTypes(Action.WriteArchive.class, Action.CallOff.class);
    }

    @Test
    void aNamespaceThatServesAnotherLifesBackupsIsKept() {
        SimulatedDatabase earlier = world.add(BackupConfig.Method.PLUGIN, "http://s3.env0:9000");
        earlier.cluster = null;
        earlier.volumes.clear();
        assertBlocked(world.decide(), Reason.STORE_WOULD_BE_REMOVED, "TenantArchive archive-env1", earlier.uid);

        TenantArchive kept = earlier.archive;
        earlier.archive = Archives.sealed(
                kept,
                SealBuilder.builder()
                        .basis(Seal.Basis.WAIVED)
                        .sealedAt("")
                        .clearedUIDs(List.of())
                        .build(),
                earlier.uid);
        assertThat(world.decide().actions()).isNotEmpty();
        earlier.archive = kept;
        world.waived.add(earlier.uid);
        world.finish();
    }

    @Test
    void oneFailedReadLateInAFinalBackupLiftsNothing() {
        world.untilAction(Action.Commit.class);
        world.pass(World.TIMEOUTS.restart().plusSeconds(1));
        world.unknown.add("a read timed out");
        assertThat(world.decide().actions()).isEmpty();
    }

    @Test
    void aSealDoesNotSpeakForTheVolumesOfAClusterThatWasLostBeforeThePointOfNoReturn() {
        world.untilAction(Action.Commit.class);
        database.cluster = null;
        assertBlocked(world.decide(), Reason.ORPHANED_VOLUME, "db-1");
    }

    @Test
    void aSnapshotThatNoBackupVouchesForDoesNotDisplaceOneThatIsKnownToBeGood() {
        SimulatedDatabase lost = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        lost.goodBackup();
        world.pass(Duration.ofHours(1));
        String known = lost.goodBackup().ref.name();
        world.pass(Duration.ofHours(1));
        lost.goodBackup().listed = false;
        lost.cluster = null;
        lost.volumes.clear();
        world.finish();
        assertThat(lost.backups).extracting(backup -> backup.contentRetained).containsExactly(false, true, true);
        assertThat(lost.archive.getSpec().seal().backupName()).isEqualTo(known);
    }

    @Test
    void aWaivedDatabasesBackupsStillKeepTheNamespaceThatServesThem() {
        SimulatedDatabase waived = world.add(BackupConfig.Method.PLUGIN, "http://s3.env0:9000");
        String backup = waived.goodBackup().ref.name();
        waived.misdirectStore();
        world.databases.remove(database);
        world.waived.add(waived.uid);
        world.finish();
        assertThat(waived.archive.getSpec().seal().backupName()).isEqualTo(backup);
        world.waived.clear();
        world.committed = false;
        world.databases.add(database);
        assertBlocked(world.decide(), Reason.STORE_WOULD_BE_REMOVED, "TenantArchive archive-env1");
    }
}
