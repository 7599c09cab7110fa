package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperation.Type;
import com.example.tenant.operation.OperationFacts.BackupState;
import com.example.tenant.operation.OperationFacts.Pooler;
import com.example.tenant.operation.OperationFacts.ScratchState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A database under a writer, with Kubernetes and CloudNativePG around it. It knows where each commit really is. */
final class OperationWorld {
    enum Kind {
        REWIND(Type.REWIND, false),
        REWIND_TO_THE_PRESENT(Type.REWIND, true),
        UNDO_FROM_VOLUMES(Type.REWIND, false),
        REPLACEMENT(Type.REPLACEMENT, false),
        STORAGE(Type.STORAGE, true),
        UPGRADE(Type.UPGRADE, false),
        UPGRADE_WITH_EARLY_WRITES(Type.UPGRADE, false);

        final Type type;
        final boolean standby;

        Kind(Type type, boolean standby) {
            this.type = type;
            this.standby = standby;
        }

        boolean keepsEveryCommit() {
            return standby || type == Type.UPGRADE;
        }
    }

    enum Fault {
        NONE,
        /** The store gets no WAL, so the volumes have the only copy of each later commit. */
        ARCHIVING_FAILS,
        UNCLEAN_STOP,
        /** The prepared volumes do not start, or pg_upgrade is killed while it links. */
        NEW_DATA_FAILS,
        /** The new primary takes a commit, and crashes before the operator has seen it ready. */
        SERVES_UNSEEN
    }

    /** A PersistentVolume and its claim. */
    static final class Disk {
        final BitSet commits = new BitSet();
        boolean recorded;
        boolean retained;
        boolean claimed;
        boolean bound;
        boolean claimTerminating;
        boolean inScratch;
        boolean beingUpgraded;

        /** The guard protects the Cluster's own claims, and nothing protects those of a scratch namespace. */
        boolean mayBeDestroyed() {
            return beingUpgraded || !(retained || (claimed && bound));
        }
    }

    final Kind kind;
    final Fault fault;

    /** Each has the data's volume first and the WAL's second. A commit needs both. */
    final List<Disk> old = List.of(new Disk(), new Disk());

    final List<Disk> prepared = List.of(new Disk(), new Disk());
    final BitSet acknowledged = new BitSet();
    final BitSet oldStore = new BitSet();
    final BitSet newStore = new BitSet();
    final List<String> violations = new ArrayList<>();

    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Instant pausedAt;
    boolean switched;
    boolean rejectsClients;
    boolean upgraded;
    boolean upgradeFailed;
    boolean poolerPaused;
    boolean oldSealed;
    boolean nextPending = true;
    boolean backupAsked;
    boolean backedUp;
    boolean childrenApplied = true;
    boolean copyRuns;
    boolean copyStopping;
    boolean hasPods = true;
    boolean podsStopping;
    boolean serving = true;
    boolean crashing;
    ScratchState scratch = ScratchState.GONE;

    /** The undo in this world is that of an upgrade, so CloudNativePG has the wrong version on record. */
    boolean recordedVersionIsOld = true;

    OperationWorld(Kind kind, Fault fault) {
        this.kind = kind;
        this.fault = fault;
        old.forEach(disk -> disk.claimed = disk.bound = true);
        commit();
        oldStore.or(acknowledged);
        if (kind == Kind.UNDO_FROM_VOLUMES) {
            // A commit from before the rewind, which never reached the store.
            int earlier = acknowledged.length();
            acknowledged.set(earlier);
            prepared.forEach(disk -> disk.commits.set(earlier));
            prepared.forEach(disk -> disk.retained = true);
        } else if (kind.type.switchesVolumes()) {
            prepared.forEach(disk -> disk.commits.or(oldStore));
            copyRuns = true;
        }
        if (kind.type.switchesVolumes()) {
            scratch = ScratchState.PRESENT;
            prepared.forEach(disk -> disk.inScratch = true);
        }
    }

    /** Those that the Cluster has claims for. */
    List<Disk> inUse() {
        return prepared.get(0).bound ? prepared : old;
    }

    private void commit() {
        int next = acknowledged.length();
        acknowledged.set(next);
        inUse().forEach(disk -> disk.commits.set(next));
        if (oldSealed && !switched) {
            violations.add("a commit is missing from the sealed archive");
        }
        if (upgraded && !backedUp && kind != Kind.UPGRADE_WITH_EARLY_WRITES) {
            violations.add("a commit came before the upgraded database had a backup");
        }
    }

    /** Everything but the operator takes one step. */
    void pass(Duration time) {
        now = now.plus(time);
        archive();
        if (serving && !rejectsClients && !podsStopping) {
            commit();
        }
        backedUp |= backupAsked && serving;
        if (kind.standby && copyRuns) {
            prepared.forEach(disk -> disk.commits.or(oldStore));
        }
        copyRuns &= !copyStopping;
        if (scratch == ScratchState.TERMINATING) {
            scratch = ScratchState.GONE;
            copyRuns = false;
            prepared.forEach(disk -> disk.inScratch = false);
        }
        if (podsStopping) {
            hasPods = podsStopping = serving = crashing = upgradeFailed = false;
        } else if (pausedAt == null) {
            reconcileCluster();
        }
        for (Disk disk : Stream.concat(old.stream(), prepared.stream()).toList()) {
            disk.claimTerminating &= hasPods;
            if (!disk.retained && !disk.bound && !disk.inScratch) {
                disk.commits.clear();
            }
        }
    }

    /** WAL reaches the store one step late. Without a base backup it restores nothing. */
    private void archive() {
        boolean killed = podsStopping && fault == Fault.UNCLEAN_STOP;
        if (serving && !killed && fault != Fault.ARCHIVING_FAILS && (!upgraded || backedUp)) {
            (switched ? newStore : oldStore).or(inUse().get(0).commits);
        }
    }

    private void reconcileCluster() {
        boolean onPrepared = inUse().equals(prepared);
        if (!inUse().stream().allMatch(disk -> disk.bound) || (kind.type.switchesVolumes() && onPrepared != switched)) {
            violations.add("CloudNativePG runs a Cluster whose volumes are not those of its archive");
        } else if (switched && kind.type == Type.UPGRADE && !upgraded) {
            runUpgrade();
        } else if (!hasPods) {
            hasPods = true;
        } else if (onPrepared && (fault == Fault.NEW_DATA_FAILS || fault == Fault.SERVES_UNSEEN)) {
            if (fault == Fault.SERVES_UNSEEN && !crashing) {
                commit();
            }
            crashing = true;
        } else {
            serving = !old.get(0).beingUpgraded;
        }
    }

    private void runUpgrade() {
        if (!hasPods) {
            hasPods = true;
            old.forEach(disk -> disk.beingUpgraded = true);
        } else if (fault == Fault.NEW_DATA_FAILS) {
            upgradeFailed = true;
        } else {
            old.forEach(disk -> disk.beingUpgraded = false);
            upgraded = true;
        }
    }

    /** The commits that would be lost if every volume that may be destroyed were. */
    BitSet atRisk() {
        var risk = (BitSet) acknowledged.clone();
        risk.andNot(oldStore);
        risk.andNot(newStore);
        Stream.of(old, prepared)
                .filter(disks -> disks.stream().noneMatch(Disk::mayBeDestroyed))
                .forEach(disks -> risk.andNot(commitsOn(disks)));
        return risk;
    }

    static BitSet commitsOn(List<Disk> disks) {
        var commits = (BitSet) disks.get(0).commits.clone();
        commits.and(disks.get(1).commits);
        return commits;
    }

    OperationFacts facts(DatabaseOperation.Phase phase, boolean leaving, boolean waived) {
        boolean switches = kind.type.switchesVolumes();
        boolean looksInScratch =
                phase == DatabaseOperation.Phase.STOPPING || phase == DatabaseOperation.Phase.SWITCHING;
        var database = OperationFactsDatabaseBuilder.builder()
                .pausedAt(pausedAt)
                .switched(switched)
                .hasPods(hasPods)
                .serving(serving)
                .crashing(crashing)
                .rejectsClients(rejectsClients)
                .otherDataVersion(dataVersionDiffers())
                .upgradeFailure(upgradeFailed ? "pg_upgrade was killed" : null)
                .upgradeRuns(hasPods && old.get(0).beingUpgraded)
                .appliedChildren(childrenApplied)
                .pooler(poolerPaused ? Pooler.PAUSED : Pooler.RUNNING)
                .build();
        return OperationFactsBuilder.builder()
                .leaving(leaving)
                .waived(waived)
                .database(database)
                .oldVolumes(volumes(
                        old,
                        disk -> switches
                                && phase != DatabaseOperation.Phase.FINISHING
                                && (disk.recorded || disk.claimed)))
                .newVolumes(volumes(prepared, disk -> disk.recorded || (looksInScratch && disk.inScratch)))
                .strayClaims(Stream.concat(old.stream(), prepared.stream()).anyMatch(disk -> disk.claimTerminating))
                .oldArchiveSealed(oldSealed)
                .newArchivePending(nextPending)
                .scratch(scratch)
                .copyRuns(copyRuns)
                .firstBackup(backedUp ? BackupState.DONE : backupAsked ? BackupState.AWAITED : BackupState.DUE)
                .build();
    }

    private boolean dataVersionDiffers() {
        return kind.type == Type.UPGRADE
                ? switched && !upgraded
                : kind == Kind.UNDO_FROM_VOLUMES && switched == recordedVersionIsOld;
    }

    private List<OperationFacts.Volume> volumes(List<Disk> disks, Predicate<Disk> seen) {
        return disks.stream()
                .filter(seen)
                .map(disk -> new OperationFacts.Volume(
                        disk.recorded, disk.recorded && disk.retained, disk.claimed, disk.bound))
                .toList();
    }
}
