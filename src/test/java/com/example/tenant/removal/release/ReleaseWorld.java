package com.example.tenant.removal.release;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.RetainedDataBuilder;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.api.WalPosition;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.RetainedDisk;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.rig.Specs;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * One seeded history of an archive's retained volumes: the release gate, people and accidents take turns. Each volume that
 * is destroyed is held against the truth, which shares no rule with the gate.
 */
final class ReleaseWorld {
    private static final Instant SEALED = Instant.parse("2026-03-01T12:00:00Z");

    final List<String> violations = new ArrayList<>();
    /** Why each destroyed volume was allowed to go, so that a test can see that every reason came up. */
    final List<String> reasons = new ArrayList<>();

    private final Random random;
    private final ReleaseGate gate;
    private final List<Disk> disks = new ArrayList<>();
    private final Duration keepFor;
    private final boolean unlogged;
    private final boolean waived;
    private TenantArchive archive;
    private Instant now = SEALED;
    private Duration clockAhead = Duration.ZERO;
    private boolean backupRestores;
    private boolean restored;
    private boolean filesMissing;

    /** A PersistentVolume, and the claim that has it. */
    private static final class Disk {
        RetainedVolume entry;
        String policy = "Retain";
        boolean marked = true;
        boolean exists = true;
        String claim;
        boolean inUse;
        int version;
    }

    ReleaseWorld(int seed, ReleaseRules rules) {
        random = new Random(new SplittableRandom(seed).nextLong());
        gate = new ReleaseGate(rules);
        keepFor = Duration.ofDays(random.nextBoolean() ? 0 : 7);
        unlogged = random.nextInt(6) == 0;
        waived = random.nextInt(6) == 0;
        backupRestores = random.nextInt(3) > 0;
        for (RetainedVolume.Use use : RetainedVolume.Use.values()) {
            var disk = new Disk();
            disk.claim = "claim-" + use;
            disk.entry = new RetainedVolume(
                    "disk-" + use,
                    "uid-" + use,
                    use,
                    random.nextInt(8) == 0 ? "Retain" : "Delete",
                    null,
                    new RetainedVolume.Claim(disk.claim, disk.claim, null, null, null, null, null, null),
                    waived && use == RetainedVolume.Use.DATABASE,
                    RetainedVolume.State.RETAINED,
                    null,
                    null,
                    null);
            disks.add(disk);
        }
        Seal seal = SealBuilder.builder()
                .basis(waived ? Seal.Basis.WAIVED : Seal.Basis.FINAL)
                .sealedAt(SEALED.toString())
                .clearedUIDs(List.of("claim-DATABASE"))
                .build()
                .withDatabaseEnd(waived ? null : new WalPosition("000000010000000000000005", "0/5000110"), unlogged);
        archive = Archives.withRetained(
                Archives.sealed(
                        Specs.of(
                                TenantArchive.class,
                                "{metadata: {name: archive, uid: u}, spec: {inspection: Required, objectStore: {destinationPath: 's3://b'}}}"),
                        seal,
                        "cluster"),
                RetainedDataBuilder.builder()
                        .namespaceUID("namespace")
                        .since(SEALED.toString())
                        .keepVolumesFor(keepFor.toDays() + "d")
                        .volumes(disks.stream().map(disk -> disk.entry).toList())
                        .build());
    }

    void run() {
        for (int step = random.nextInt(60); step > 0; step--) {
            if (random.nextBoolean()) {
                operate(true);
            } else {
                disturb(disks.get(random.nextInt(disks.size())));
            }
            reclaim();
        }
        archive = Archives.withErasure(
                Archives.withHolds(archive, List.of()),
                new Erasure(
                        Erasure.Ground.ERASE_NOW,
                        null,
                        now.toString(),
                        null,
                        null,
                        0,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null));
        disks.stream().filter(disk -> !disk.inUse).forEach(disk -> disk.claim = null);
        for (int round = 0; round < 4; round++) {
            operate(false);
            reclaim();
        }
        if (archive.getSpec().retainedVolumes().stream().anyMatch(RetainedVolume::retainedOrReleasing)
                || disks.stream().anyMatch(disk -> disk.exists && disk.marked)) {
            violations.add("the erasure never ends: " + archive.getSpec().retained());
        }
    }

    /** One pass, which may end after any write, with an undelete getting in between. */
    private void operate(boolean accidents) {
        Map<String, RetainedDisk> seen = disks.stream()
                .filter(disk -> disk.exists)
                .collect(Collectors.toMap(disk -> disk.entry.uid(), ReleaseWorld::facts));
        ReleaseGate.Decision decision = gate.decide(archive, seen, null, Clocks.of(now, now.plus(clockAhead)));
        archive = Archives.withRetained(archive, decision.retained());
        for (ReleaseGate.Step step : decision.steps()) {
            if (accidents && random.nextInt(5) == 0) {
                return;
            }
            if (step instanceof ReleaseGate.Step.Release release) {
                Disk disk = disks.get(release.volume().use().ordinal());
                if (accidents && random.nextInt(6) == 0) {
                    claimAgain(disk);
                }
                if (unmark(disk, release.clearance().object()) && disk.policy.equals("Delete")) {
                    judge(disk);
                }
            } else if (step instanceof ReleaseGate.Step.HandOver handOver) {
                Disk disk = disks.get(handOver.volume().use().ordinal());
                if (unmark(disk, handOver.disk())
                        && (!disk.inUse
                                || (archive.getSpec().onHold()
                                        && disk.entry.use() == RetainedVolume.Use.APPLICATION))) {
                    violations.add("data lost: handed over to a claim that can take it along");
                }
            } else {
                inspect();
            }
        }
    }

    private static RetainedDisk facts(Disk disk) {
        return new RetainedDisk(
                ref(disk.entry.uid(), disk.version),
                disk.marked ? "archive" : null,
                disk.marked,
                disk.policy.equals("Retain"),
                disk.claim == null ? null : new RetainedDisk.Claim(ref(disk.claim, 0), disk.inUse));
    }

    private static ObjectRef ref(String uid, int version) {
        return new ObjectRef(
                PersistentVolume.class, null, uid, uid, String.valueOf(version), SEALED, null, List.of(), List.of());
    }

    /** False where the API server would answer with a conflict. */
    private static boolean unmark(Disk disk, ObjectRef seen) {
        if (!seen.resourceVersion().equals(String.valueOf(disk.version))) {
            return false;
        }
        disk.marked = false;
        disk.policy = disk.entry.reclaimPolicy();
        disk.version++;
        return true;
    }

    private void claimAgain(Disk disk) {
        if (disk.marked && disk.claim == null) {
            disk.claim = "undelete-" + ++disk.version;
        }
    }

    private void reclaim() {
        disks.stream()
                .filter(disk -> disk.claim == null && disk.policy.equals("Delete"))
                .forEach(disk -> disk.exists = false);
    }

    private void judge(Disk disk) {
        ArchiveSpec spec = archive.getSpec();
        boolean database = disk.entry.use() == RetainedVolume.Use.DATABASE;
        boolean timeIsUp = !now.isBefore(SEALED.plus(keepFor));
        boolean backedUp = database && restored && !unlogged && !filesMissing;
        Map<String, Boolean> allowed = Map.of(
                "erasure", spec.erasure() != null && spec.erasure().stoppedAt() == null,
                "given up", names(MetadataKeys.DESTROY_VOLUMES, disk),
                "standby", disk.entry.use() == RetainedVolume.Use.STANDBY,
                "waiver", database && waived && timeIsUp,
                "verified", backedUp && timeIsUp,
                "released early", backedUp && !timeIsUp && names(MetadataKeys.RELEASE_VOLUMES, disk));
        List<String> why = allowed.keySet().stream().filter(allowed::get).toList();
        if (why.isEmpty() || spec.onHold() || disk.claim != null) {
            violations.add("data lost on " + disk.entry.name()
                    + (database && !restored ? ", which is in no verified backup" : ""));
        }
        reasons.addAll(why);
    }

    private boolean names(String annotation, Disk disk) {
        return disk.entry.uid().equals(archive.getMetadata().getAnnotations().get(annotation));
    }

    private void disturb(Disk disk) {
        switch (random.nextInt(24)) {
            case 0, 1, 2, 3, 4, 5 -> disks.stream().filter(any -> !any.inUse).forEach(any -> any.claim = null);
            case 6, 7, 8, 9 -> verify();
            case 10, 11 -> now = now.plus(Duration.ofHours(random.nextInt(200)));
            case 12 -> clockAhead = Duration.ofDays(random.nextInt(2) * 30);
            case 13 ->
                archive = Archives.withHolds(
                        archive, archive.getSpec().onHold() ? List.of() : List.of(new Hold("case", "a court")));
            case 14 -> archive.getMetadata().getAnnotations().put(MetadataKeys.RELEASE_VOLUMES, disk.entry.uid());
            case 15 ->
                archive.getMetadata()
                        .getAnnotations()
                        .put(
                                MetadataKeys.DESTROY_VOLUMES,
                                random.nextInt(3) == 0 ? disk.entry.uid() : "uid-of-an-earlier-life");
            case 16 -> claimAgain(disk);
            case 17 -> disk.inUse = disk.claim != null && disk.claim.startsWith("undelete");
            case 18 -> backupRestores = true;
            case 19 -> {
                // No gate can answer for what goes within minutes of its last look.
                filesMissing = !filesMissing;
                now = now.plus(Duration.ofHours(1));
                clockAhead = Duration.ZERO;
                archive = Archives.inspected(archive, null, true);
            }
            case 20 ->
                archive = Archives.withVerification(
                        archive,
                        new Verification(
                                Verification.Phase.PASSED, "of an earlier seal", now.toString(), null, null, 0));
            case 21 ->
                archive = Archives.withErasure(
                        archive,
                        new Erasure(
                                Erasure.Ground.ERASE_AFTER,
                                null,
                                now.toString(),
                                random.nextInt(4) == 0 ? null : now.toString(),
                                null,
                                0,
                                0,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null));
            default -> inspect();
        }
    }

    private void verify() {
        boolean passes = backupRestores && !filesMissing;
        if (!waived && !restored) {
            restored = passes;
            archive = Archives.withVerification(
                    archive,
                    new Verification(
                            passes ? Verification.Phase.PASSED : Verification.Phase.FAILED,
                            ArchiveVerification.subject(archive),
                            now.toString(),
                            null,
                            "cut short",
                            0));
        }
    }

    private void inspect() {
        String time = now.toString();
        var found = new Inspection.Contents(
                time,
                List.of(new Inspection.Range(time, time, "base", !filesMissing, null, null, null, null)),
                List.of(),
                0,
                filesMissing ? List.of("a segment is missing") : List.of(),
                filesMissing,
                null,
                null,
                null);
        archive = Archives.inspected(
                archive,
                new Inspection(
                        time,
                        filesMissing ? Inspection.Verdict.DAMAGED : Inspection.Verdict.INTACT,
                        null,
                        null,
                        found,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                true);
    }
}
