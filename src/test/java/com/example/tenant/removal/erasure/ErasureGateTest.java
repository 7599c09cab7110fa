package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureGateTest {
    private final ErasureWorld world = new ErasureWorld();

    private List<String> reasons() {
        return world.notices.stream().map(notice -> notice.reason().word()).toList();
    }

    private SimulatedArchive asked(String snapshots) {
        SimulatedArchive life = world.ended(null, snapshots);
        life.eraseNow(world.now);
        return life;
    }

    private void assertKept(SimulatedArchive life, Expiry.Reason reason, String words) {
        world.settle();
        assertThat(life.expiry().reason()).isEqualTo(reason);
        assertThat(life.expiry().message()).contains(words);
        assertThat(world.files(life)).isEqualTo(3);
        assertThat(life.spec().erasure()).isNull();
    }

    private void assertErased(SimulatedArchive life) {
        world.settle();
        assertThat(life.spec().phase()).as("%s", life.expiry()).isEqualTo(TenantArchive.Phase.ERASED);
    }

    @Test
    void theSealsDateIsAnnouncedThenWarnedOfThenCarriedOutAndRecorded() {
        SimulatedArchive life = world.ended("30d", "abc");
        Instant date = world.now.plus(Duration.ofDays(30));
        world.settle();
        assertThat(life.expiry().erasesAt()).isEqualTo(date.toString());
        assertThat(world.gate.schedule().of(life.archive, world.clocks()).next())
                .isEqualTo(date.minus(ErasureWorld.WARNING));
        world.now = date.minus(ErasureWorld.WARNING);
        world.settle();
        assertThat(world.gate.schedule().of(life.archive, world.clocks()).next())
                .isEqualTo(date);
        world.now = date.minusSeconds(1);
        world.settle();
        assertThat(reasons()).containsExactly("ErasureScheduled", "ErasureImminent");
        assertThat(world.notices).allMatch(notice -> notice.message().contains(date.toString()));

        world.now = date;
        assertThat(world.gate.schedule().of(life.archive, world.clocks()).next())
                .isNull();
        assertErased(life);
        assertThat(reasons()).endsWith("ErasureImminent", "ErasureStarted", "ArchiveErased");
        assertThat(life.spec().erasure())
                .isEqualTo(new Erasure(
                        Erasure.Ground.KEEP_BACKUPS_FOR,
                        date.minus(ErasureWorld.WARNING).toString(),
                        date.toString(),
                        null,
                        date.toString(),
                        3,
                        12,
                        List.of("id"),
                        List.of("acme-prod-1a", "acme-prod-1b", "acme-prod-1c"),
                        List.of("disk-acme-prod-1"),
                        "s3://backups/acme/db-1",
                        null,
                        null));
        assertThat(life.expiry()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"brought forward", "copied", "released"})
    void aDateThatHasPassedWaitsOutAWholeWarning(String how) {
        SimulatedArchive life = world.ended("1h", "");
        world.step(life);
        world.pass(Duration.ofDays(9));
        switch (how) {
            case "brought forward" -> life.setDate(Instant.EPOCH);
            case "copied" -> life.archive.getMetadata().setUid("elsewhere");
            default -> {
                life.eraseNow(world.now);
                life.hold(true);
                assertKept(life, Expiry.Reason.HELD, "case");
                life.hold(false);
            }
        }
        world.settle();
        assertThat(life.expiry().erasesAt())
                .isEqualTo(world.now.plus(ErasureWorld.WARNING).toString());
        assertThat(world.files(life)).isEqualTo(3);
        world.pass(ErasureWorld.WARNING);
        assertErased(life);
        assertThat(life.spec().erasure().ground())
                .isEqualTo(how.equals("copied") ? Erasure.Ground.KEEP_BACKUPS_FOR : Erasure.Ground.ERASE_AFTER);
    }

    @Test
    void consentCountsOnlyForTheDateThatItNames() {
        SimulatedArchive life = asked("");
        life.setDate(world.now.minusSeconds(1));
        world.settle();
        assertThat(life.spec().erasure()).isNull();
        life.eraseNow(world.now);
        assertErased(life);
        assertThat(life.spec().erasure().ground()).isEqualTo(Erasure.Ground.ERASE_NOW);
        assertThat(life.spec().erasure().warnedAt()).isNull();
        assertThat(life.archive.getMetadata().getAnnotations()).isEmpty();
    }

    @Test
    void aLiveArchiveAndADateThatDoesNotExistEraseNothing() {
        SimulatedArchive life = world.add();
        life.clusterRemains = false;
        life.eraseNow(world.now);
        world.settle();
        assertThat(life.expiry()).isNull();
        life.edit("{lostAt: '2026-03-01T00:00:00Z', eraseAfter: '2026-02-30T00:00:00Z'}");
        assertKept(life, Expiry.Reason.INVALID_DATE, "does not exist");
    }

    @Test
    void eachObstacleIsNamedOnce() {
        SimulatedArchive life = asked("b");
        life.clusterRemains = true;
        assertKept(life, Expiry.Reason.DATABASE_REMAINS, "acme-prod");
        life.clusterRemains = false;
        life.edit("inspection: 'Off'");
        assertKept(life, Expiry.Reason.INSPECTION_OFF, "Auto");
        life.edit("inspection: Auto");
        ErasureEvidence.Content content = life.contents.get(0);
        life.contents.set(
                0,
                new ErasureEvidence.Content(
                        content.ref(),
                        content.handle(),
                        SimulatedArchive.ref(VolumeSnapshot.class, "mine"),
                        true,
                        true));
        assertKept(life, Expiry.Reason.IN_USE, "VolumeSnapshot mine");
        life.contents.set(0, content);
        life.duplicated = true;
        assertKept(life, Expiry.Reason.SHARED_BACKUPS, "twin");
        life.duplicated = false;
        world.storeDown = true;
        assertKept(life, Expiry.Reason.STORE_REFUSED, "cannot connect");
        assertThat(reasons()).filteredOn("ErasureBlocked"::equals).hasSize(5);
        world.storeDown = false;
        assertErased(life);
    }

    @Test
    void whatCannotBeReadClearsNothing() {
        SimulatedArchive life = asked("");
        ErasureGate.Decision decision = ErasureGate.evidenceUnavailable(
                life.archive, world.gate.schedule().of(life.archive, world.clocks()), "forbidden");
        assertThat(decision.cleared()).isFalse();
        assertThat(decision.actions()).isEmpty();
        assertThat(decision.wanted().getStatus().expiry().reason()).isEqualTo(Expiry.Reason.EVIDENCE_UNAVAILABLE);
    }

    @Test
    void aSuccessorWhoseStoreIsNotReadCountsByItsBackupsOrItsSeal() {
        SimulatedArchive life = asked("");
        SimulatedArchive next = world.add();
        next.edit("inspection: 'Off'");
        assertKept(life, Expiry.Reason.SUCCESSOR_UNPROVEN, next.name);
        next.edit("seal: {basis: Waived, sealedAt: '2026-03-02T00:00:00Z', clearedUIDs: []}");
        world.backedUp.add(next.name);
        assertKept(life, Expiry.Reason.SUCCESSOR_UNPROVEN, next.name);
        next.edit("seal: {backupID: id}");
        assertErased(life);
    }

    @Test
    void aCopyInAnotherEnvironmentIsASuccessorAndAStrangerOrOneThatNeverRanIsNot() {
        SimulatedArchive life = asked("");
        world.add().edit("{environment: other, inspection: 'Off'}");
        world.add().edit("{tenant: rival, inspection: 'Off'}");
        world.add().edit("{seal: {basis: NeverStarted, sealedAt: '2026-03-02T00:00:00Z', clearedUIDs: []}}");
        SimulatedArchive copy = world.add();
        copy.edit("{environment: copy, inspection: 'Off', restoredFrom: {archive: %s}}", life.name);
        assertKept(life, Expiry.Reason.SUCCESSOR_UNPROVEN, copy.name);
        world.backedUp.add(copy.name);
        assertErased(life);
    }

    @Test
    void aFolderThatGotWalAfterItsEndWaitsUntilItHasBeenQuiet() {
        SimulatedArchive life = asked("");
        world.pass(Duration.ofHours(2));
        world.bucket.files.put("db-1/wals/00000002.history", new MemoryBucket.File(new byte[1], 1, world.now));
        assertKept(life, Expiry.Reason.STILL_WRITTEN, "another cluster");
        world.pass(ErasureWorld.WARNING);
        assertKept(life, Expiry.Reason.STILL_WRITTEN, "72h");
        assertThat(reasons()).containsOnlyOnce("ErasureBlocked");
        world.pass(Duration.ofSeconds(1));
        assertErased(life);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void walFromJustBeforeTheEndHoldsUpOnlyALostArchiveAndForAnHour(boolean lost) {
        SimulatedArchive life = asked("");
        world.bucket.files.put("db-1/wals/00000002.history", new MemoryBucket.File(new byte[1], 1, world.now));
        if (lost) {
            life.edit("{seal: null, lostAt: '%s'}", world.now);
            assertKept(life, Expiry.Reason.STILL_WRITTEN, "1h");
            world.pass(Duration.ofMinutes(61));
        }
        assertErased(life);
    }

    @Test
    void lockedFilesAreReportedAndAHoldStopsTheRest() {
        SimulatedArchive life = asked("");
        world.bucket.locked.add("db-1/" + ErasureWorld.BASE);
        world.settle();
        assertThat(life.expiry().message()).contains("files were not deleted", "data.tar", "Object Lock");
        assertThat(world.bucket.files).containsOnlyKeys("db-1/archive.json", "db-1/" + ErasureWorld.BASE);
        assertThat(life.spec().phase()).isEqualTo(TenantArchive.Phase.SEALED);

        life.hold(true);
        world.bucket.locked.clear();
        world.settle();
        assertThat(life.spec().erasingOrErased()).isFalse();
        assertThat(world.files(life)).isEqualTo(2);
        assertThat(reasons()).containsExactly("ErasureImminent", "ErasureStarted", "ErasureBlocked", "ErasureStopped");
    }

    @Test
    void aContentThatNoControllerWatchesAndAVolumeThatIsUsedAgainAreLeftAndNamed() {
        SimulatedArchive life = asked("b");
        life.edit("objectStore: null");
        ErasureEvidence.Content content = life.contents.get(0);
        ErasureEvidence.Disk disk = life.disks.get(0);
        life.contents.set(0, new ErasureEvidence.Content(content.ref(), content.handle(), null, false, true));
        life.disks.set(0, new ErasureEvidence.Disk(disk.ref(), "another-claim", true));
        world.settle();
        assertThat(life.expiry().message())
                .contains("snapshot controller", content.ref().name());

        life.contents.set(0, content);
        world.settle();
        assertThat(life.expiry().message()).contains(disk.ref().name(), "left alone");
        life.disks.set(0, new ErasureEvidence.Disk(disk.ref(), "claim", false));
        world.settle();
        assertThat(life.expiry().message()).contains("waiting for the driver to delete the PersistentVolume");
        life.disks.clear();
        assertErased(life);
        assertThat(world.files(life)).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://b/acme, db-1, true",
        "s3://b/acme/, db-1, true",
        "s3://b, acme, true",
        "s3://b/acme/db-1, inner, true",
        "s3://b/acme, db-11, false",
        "s3://b/acme-2, db-1, false"
    })
    void foldersOverlapIfOneIsInsideTheOther(String path, String serverName, boolean overlap) {
        String spec = "{serverName: %s, objectStore: {destinationPath: '%s'}}";
        assertThat(ErasureEvidence.overlap(
                        Specs.of(ArchiveSpec.class, spec.formatted("db-1", "s3://b/acme")),
                        Specs.of(ArchiveSpec.class, spec.formatted(serverName, path))))
                .isEqualTo(overlap);
    }

    @Test
    void anArchivesSnapshotsAreThoseOfItsSealItsRecordAndItsNamespace() {
        ArchiveSpec spec = Specs.of(
                ArchiveSpec.class,
                "{seal: {snapshots: [{handle: sealed}], otherSnapshots: [older]}, erasure: {snapshots: [noted]}}");
        assertThat(ErasureEvidence.handles(spec, world.ended(null, "a").snapshots))
                .containsExactly("acme-prod-1a", "noted", "older", "sealed");
        assertThat(ErasureEvidence.overlap(spec, Specs.of(ArchiveSpec.class, "seal: {otherSnapshots: [sealed]}")))
                .isTrue();
    }

    private SimulatedArchive due(SimulatedArchive life) {
        life.eraseNow(world.now);
        world.settle();
        return life;
    }

    @Test
    void aWrongPathWaitsUntilSomeoneSaysThatTheFilesHaveGone() {
        SimulatedArchive life = world.ended(null, "");
        life.importAgain("s3://backups/Acme");

        assertThat(due(life).expiry().reason()).isEqualTo(Expiry.Reason.FILES_NOT_FOUND);
        life.archive = Archives.annotated(
                life.archive,
                MetadataKeys.FILES_GONE,
                life.archive.getMetadata().getUid());
        world.settle();
        assertThat(life.spec().phase()).isEqualTo(TenantArchive.Phase.ERASED);
    }

    @Test
    void anotherServersFolderOfTheSameNameIsNotTakenForIts() {
        SimulatedArchive life = world.ended(null, "");
        life.edit("seal: {backupID: 20260101T000000}");

        assertThat(due(life).expiry().message()).contains("does not have its base backup 20260101T000000");
        assertThat(world.files(life)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"elsewhere", "null"})
    void anUnsealedArchiveOfAnotherOrAnUnknownInstallationWaitsForATakeOver(String installation) {
        SimulatedArchive life = world.add();
        life.clusterRemains = false;
        life.edit("{installation: %s, lostAt: '%s'}", installation, world.now);
        world.pass(Duration.ofDays(9));

        assertThat(due(life).expiry().reason()).isEqualTo(Expiry.Reason.OTHER_INSTALLATION);
        life.archive = Archives.annotated(
                life.archive, MetadataKeys.TAKE_OVER, life.archive.getMetadata().getUid());
        world.settle();
        assertThat(world.files(life)).isZero();
    }

    @Test
    void googlesSoftDeleteIsWaitedOutWhereItsS3InterfaceHidesIt() {
        SimulatedArchive life = world.ended(null, "");
        life.edit("objectStore: {endpointURL: 'https://storage.googleapis.com', s3Credentials: {}}");

        assertThat(due(life).expiry().reason()).isEqualTo(Expiry.Reason.SOFT_DELETED);
        assertThat(world.files(life)).isZero();
        world.pass(Duration.ofDays(6));
        world.settle();
        assertThat(life.spec().phase()).isEqualTo(TenantArchive.Phase.SEALED);
        world.pass(Duration.ofDays(2));
        world.settle();
        assertThat(life.spec().phase()).isEqualTo(TenantArchive.Phase.ERASED);
    }

    @Test
    void anArchiveThatNeverBecameCurrentHoldsUpNoOlderOne() {
        SimulatedArchive old = world.ended(null, "");
        world.backedUp.add(world.add().name);
        SimulatedArchive unused = world.add();
        unused.edit("clusterUID: null");
        unused.intact = false;

        assertThat(due(old).spec().phase()).isEqualTo(TenantArchive.Phase.ERASED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"its date", "a person's date"})
    void theKeepRuleOfALivingSuccessorOutlastsTheSealsDateButNotAPersons(String date) {
        SimulatedArchive life = world.ended("1h", "");
        Instant until = world.now.plus(Duration.ofDays(7 + 21));
        SimulatedArchive next = world.add();
        next.edit("{inspection: 'Off', retention: {retentionPolicy: 7d, keep: {daily: 2, weekly: 3}}}");
        world.backedUp.add(next.name);
        world.add().edit("{tenant: rival, retention: {retentionPolicy: 7d, keep: {yearly: 1}}}");
        world.settle();
        world.pass(ErasureWorld.WARNING);
        assertKept(life, Expiry.Reason.KEPT, until.toString());

        if (date.equals("its date")) {
            world.now = until.minusSeconds(1);
            assertKept(life, Expiry.Reason.KEPT, until.toString());
            world.now = until;
        } else {
            life.eraseNow(world.now);
        }
        assertErased(life);
    }
}
