package com.example.tenant.removal.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Erasure;
import com.example.tenant.api.ErasureBuilder;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionBuilder;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Location;
import com.example.tenant.api.LocationStatus;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Locations;
import com.example.tenant.archive.RetainedDisk;
import com.example.tenant.k8s.Notice;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Single decisions about one database volume, which is kept for seven days. The model covers their order. */
class ReleaseGateTest {
    private static final Instant SEALED = Instant.parse("2026-03-01T12:00:00Z");
    private static final Instant DUE = SEALED.plus(Duration.ofDays(7));

    private final ReleaseRules rules = new ReleaseRules();
    private TenantArchive archive = Specs.of(TenantArchive.class, """
            metadata: {name: archive, uid: u}
            spec:
              clusterUID: cluster
              inspection: Required
              objectStore: {destinationPath: 's3://b'}
              seal:
                basis: Final
                sealedAt: '2026-03-01T12:00:00Z'
                clearedUIDs: [claim]
                end: {segment: '000000010000000000000005', lsn: 0/5000110}
              retained:
                since: '2026-03-01T12:00:00Z'
                keepVolumesFor: 7d
                volumes:
                - {name: disk, uid: disk, use: Database, reclaimPolicy: Delete, state: Retained, claim: {name: db-1, uid: claim}}
            """);
    private RetainedDisk disk = disk("archive", true);
    private ObjectRef secrets;
    private Instant now = SEALED;

    private static ObjectRef ref(Class<? extends HasMetadata> type, String name) {
        return new ObjectRef(type, null, name, name, "1", SEALED, null, List.of(), List.of());
    }

    private static RetainedDisk disk(String retainedFor, boolean keepsData) {
        return new RetainedDisk(ref(PersistentVolume.class, "disk"), retainedFor, true, keepsData, null);
    }

    /** Decides, and writes the record. */
    private ReleaseGate.Decision decide() {
        ReleaseGate.Decision decision = new ReleaseGate(rules)
                .decide(archive, disk == null ? Map.of() : Map.of("disk", disk), secrets, Clocks.of(now, now));
        archive = Archives.withRetained(archive, decision.retained());
        return decision;
    }

    private RetainedVolume volume() {
        return archive.getSpec().retainedVolumes().get(0);
    }

    private String stays() {
        return rules.of(archive, volume(), Clocks.of(now, now)).stays();
    }

    private void verify(Verification.Phase result) {
        archive = Archives.withVerification(
                archive,
                new Verification(result, ArchiveVerification.subject(archive), now.toString(), null, "cut short", 0));
    }

    private void inspect(String... problems) {
        String time = now.toString();
        boolean intact = problems.length == 0;
        var range = new Inspection.Range(time, time, "base", intact, null, null, null, null);
        archive = Archives.inspected(
                archive,
                InspectionBuilder.builder()
                        .at(time)
                        .verdict(intact ? Inspection.Verdict.INTACT : Inspection.Verdict.DAMAGED)
                        .contents(new Inspection.Contents(
                                time, List.of(range), List.of(), 0, List.of(problems), !intact, null, null, null))
                        .build(),
                true);
    }

    private void beginErasure() {
        archive = Archives.withErasure(
                archive,
                ErasureBuilder.builder()
                        .ground(Erasure.Ground.ERASE_NOW)
                        .startedAt(now.toString())
                        .build());
    }

    @Test
    void aVolumeSaysWhatItWaitsFor() {
        assertThat(stays()).startsWith("until its store has been read");
        inspect();
        assertThat(stays()).isEqualTo("until the archive is verified, and at least until " + DUE);
        verify(Verification.Phase.FAILED);
        assertThat(stays()).endsWith("the last one failed: cut short");
        verify(Verification.Phase.PASSED);
        assertThat(stays()).isEqualTo("until " + DUE);
        assertThat(decide().next()).isEqualTo(DUE);
        now = DUE;
        inspect("a segment is missing");
        assertThat(stays()).isEqualTo("until the store has the whole archive again: a segment is missing");
    }

    @Test
    void aVolumeStaysUntilTheErasureIfSnapshotsMayLiveInItOrItsEndIsUnknown() {
        inspect();
        now = DUE;

        archive = Archives.sealed(archive, archive.seal().withEnd(null), "cluster");
        assertThat(stays()).endsWith("no WAL archive is known to have its last commits");
        archive = Archives.sealed(archive, archive.seal().withRetainedVolumes(List.of("disk")), "cluster");
        assertThat(stays()).endsWith("its snapshots may live inside it");
    }

    @Test
    void aVolumeThatIsDueWaitsForOneNewInspectionAndIsThenReleased() {
        inspect();
        verify(Verification.Phase.PASSED);
        assertThat(decide().steps()).isEmpty();

        now = DUE;
        assertThat(decide().steps()).containsExactly(new ReleaseGate.Step.Inspect());
        archive = Archives.annotated(archive, MetadataKeys.INSPECT, "asked");
        assertThat(decide().steps()).isEmpty();

        inspect();
        ReleaseClearance clearance =
                ((ReleaseGate.Step.Release) decide().steps().get(0)).clearance();
        assertThat(clearance.object()).isEqualTo(disk.ref());
        assertThat(clearance.onlyIfUnchanged()).isTrue();
        assertThat(clearance.ground()).endsWith("Verified");
    }

    @Test
    void withInspectionsOffTheVerificationAndTheDateAreEnough() {
        archive = Archives.withSpec(archive, archive.getSpec().withInspection(InspectionMode.OFF));
        verify(Verification.Phase.PASSED);
        now = DUE;

        assertThat(decide().steps()).singleElement().isInstanceOf(ReleaseGate.Step.Release.class);
    }

    @Test
    void aVolumeCountsAsReleasedOnlyOnceItHasGone() {
        beginErasure();
        decide();
        now = now.plusSeconds(60);

        assertThat(decide().steps()).as("repeated after a crash").hasSize(1);
        assertThat(volume().endedAt()).isEqualTo(SEALED.toString());

        disk = disk(null, false);
        assertThat(decide().notices()).isEmpty();
        assertThat(volume().state()).isEqualTo(RetainedVolume.State.RELEASING);

        disk = null;
        assertThat(decide().notices())
                .containsExactly(new Notice(
                        false,
                        Reason.VOLUME_RELEASED,
                        "the PersistentVolume disk of the claim db-1 is destroyed (ground: Erasure)"));
        assertThat(volume().state()).isEqualTo(RetainedVolume.State.RELEASED);
    }

    @Test
    void aVolumeThatAnotherArchiveRetainsNowIsLeftToThatOne() {
        disk = disk("a-later-archive", true);
        beginErasure();

        assertThat(decide().steps()).isEmpty();
        assertThat(volume().state()).isEqualTo(RetainedVolume.State.RESTORED);
    }

    @Test
    void keptSecretsAreErasedWithTheArchiveUnlessItIsHeld() {
        disk = null;
        secrets = ref(Secret.class, "retained-archive");
        assertThat(decide().steps()).isEmpty();

        beginErasure();
        archive = Archives.withHolds(archive, List.of(new Hold("case", "a court")));
        assertThat(decide().steps()).isEmpty();

        archive = Archives.withHolds(archive, List.of());
        var erase = (ReleaseGate.Step.EraseSecrets) decide().steps().get(0);
        assertThat(erase.clearance().object()).isEqualTo(secrets);
        assertThat(archive.getSpec().retained().secretsErasedAt()).isNull();

        secrets = null;
        decide();
        now = now.plusSeconds(60);
        assertThat(decide().retained().secretsErasedAt()).isEqualTo(SEALED.toString());
    }

    private void inspectVault(Instant at, String lastWal, String copy) {
        Location vault = Locations.location(
                Location.Role.VAULT, Specs.of(StoreConfig.class, "destinationPath: 's3://vault'"), SEALED);
        archive = Locations.withStatus(
                Locations.with(archive, vault),
                vault.objectStore(),
                known -> Specs.of(
                        LocationStatus.class,
                        "{store: 's3://vault', copy: %3$s, inspection: {at: '%1$s', verdict: Intact, contents: {ranges: [{from: '%1$s', until: '%1$s', latest: true, lastWAL: '%2$s'}], baseBackups: [{id: final}], problems: []}}}"
                                .formatted(at, lastWal, copy)));
    }

    @Test
    void aVolumeWaitsUntilTheVaultHasJustBeenSeenToHaveTheWholeArchive() {
        String end = "000000010000000000000005";
        now = DUE;
        verify(Verification.Phase.PASSED);
        inspect();
        inspectVault(now, "000000010000000000000004", "{problem: it is down}");
        assertThat(stays()).contains("until the vault has the whole archive", "it is down");
        inspectVault(now, end, "{damage: [{conflict: true}]}");
        assertThat(stays()).contains("until the vault has");
        inspectVault(now.minus(Duration.ofHours(1)), end, "{}");
        assertThat(stays()).contains("inspected once more");

        inspectVault(now, end, "{}");
        archive = Archives.withSpec(
                archive, archive.getSpec().withSeal(archive.seal().withBackupID("another")));
        assertThat(stays()).contains("until the vault has");
        archive = Archives.withSpec(
                archive, archive.getSpec().withSeal(archive.seal().withBackupID("final")));
        assertThat(stays()).isEmpty();
    }
}
