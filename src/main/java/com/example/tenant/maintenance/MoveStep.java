package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Location;
import com.example.tenant.api.Move;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.example.tenant.vault.CopyTask;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Switches a database to the store that its archive has been copied to. Archiving is paused while the last WAL is copied,
 * or for a moment neither store would have all of it. This step needs no Tenant and no settings, so a pause always ends.
 * The Tenant's pass points the ObjectStore at whichever store the archive names.
 */
@Shell
public record MoveStep(Kube kube, Installation.GateTimeouts timeouts, Consumer<String> wakeTenant) {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** The sidecar caches an ObjectStore for ten seconds, and an upload that began then must end. */
    private static final Duration TAKES_EFFECT = Duration.ofSeconds(15);

    /** Returns when to run again. */
    public Optional<Instant> run(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Move move = spec.move();
        Cluster cluster = move == null && spec.otherLocations().isEmpty()
                ? null
                : kube.caches().get(Cluster.class, spec.namespace(), spec.clusterName());
        boolean own = cluster != null
                && archive.name().equals(ClusterFacts.of(cluster).archive());
        ObjectStore store = own ? kube.caches().get(ObjectStore.class, spec.namespace(), spec.clusterName()) : null;
        boolean pausing = move != null && move.step() == Move.Step.PAUSING && spec.phase() == TenantArchive.Phase.LIVE;
        if (store != null
                && !pausing
                && ObjectStores.isPaused(store)
                && StoreFacts.of(store).isAt(spec.objectStore())) {
            store = kube.writer().change(store, ObjectStores.paused(store, false));
        }
        if (move == null || (!move.switching() && spec.phase() == TenantArchive.Phase.LIVE)) {
            return Optional.empty();
        }
        TenantArchive wanted = spec.phase() != TenantArchive.Phase.LIVE
                ? (spec.erasingOrErased() ? archive : Moves.withdrawn(archive, kube.now()))
                : pausing ? pausing(archive, move, store) : proving(archive, move, cluster, store);
        if (!wanted.getSpec().equals(spec)) {
            kube.writer().change(archive, wanted);
            announce(move, wanted);
            wakeTenant.accept(archive.tenant());
        }
        return spec.erasingOrErased()
                ? Optional.empty()
                : Optional.of(kube.now().plus(POLL));
    }

    private TenantArchive pausing(TenantArchive archive, Move move, @Nullable ObjectStore store) {
        Location next = archive.getSpec().location(Location.Role.NEXT).orElse(null);
        Instant effectiveAt = Times.instant(move.effectiveAt());
        boolean paused = store != null && ObjectStores.isPaused(store);
        if (paused
                && next != null
                && effectiveAt != null
                && !CopyTask.copiedUpTo(
                                Locations.status(archive, next.objectStore()).copy())
                        .isBefore(effectiveAt)) {
            return Moves.switched(archive, next, kube.now());
        }
        if (store == null
                || next == null
                || isOlder(requireNonNullElse(move.effectiveAt(), move.since()), timeouts.queue())) {
            return Moves.resumed(archive, kube.now());
        }
        if (!paused && effectiveAt == null) {
            kube.writer().change(store, ObjectStores.paused(store, true));
        }
        // If someone has ended the pause, the copy must be later than the next one.
        return !paused && effectiveAt != null
                ? Moves.with(archive, move.withEffectiveAt(null))
                : withEffectiveAt(archive, move);
    }

    private TenantArchive withEffectiveAt(TenantArchive archive, Move move) {
        return move.effectiveAt() != null
                ? archive
                : Moves.with(
                        archive, move.withEffectiveAt(Times.stamp(kube.now().plus(TAKES_EFFECT))));
    }

    /** The new location makes earlier backups invalid, so the Tenant's pass takes one, and that archives a segment. */
    private TenantArchive proving(
            TenantArchive archive, Move move, @Nullable Cluster cluster, @Nullable ObjectStore store) {
        if (cluster == null
                || store == null
                || !StoreFacts.of(store).isAt(archive.getSpec().objectStore())) {
            return isOlder(move.since(), timeouts.restart())
                    ? Moves.switchedBack(
                            archive, "its ObjectStore was not changed; see the Tenant's conditions", kube.now())
                    : archive;
        }
        if (move.effectiveAt() == null) {
            return withEffectiveAt(archive, move);
        }
        BackupFlaws backups = BackupValidation.of(kube.caches(), cluster, archive, kube.now());
        boolean archiving = Optionals.isTrue(backups.cluster().archiving());
        boolean backedUp = backups.locationSince().isAfter(Instant.parse(move.since()))
                && backups.newestValid().isPresent();
        // After a failed attempt, PostgreSQL's archiver may rest for a minute.
        if (!(archiving && backedUp)
                && !isOlder(move.effectiveAt(), timeouts.queue().multipliedBy(2))) {
            return archive;
        }
        if (!archiving) {
            return Moves.switchedBack(
                    archive, "WAL archiving fails there (" + backups.cluster().archivingMessage() + ")", kube.now());
        }
        // A Backup that cannot connect archives nothing, so the next segment must decide. WAL that arrives keeps it
        // there.
        boolean undecided = !backedUp
                && backups.inventory().backupsOf(backups.cluster().name()).stream()
                        .anyMatch(
                                backup -> backup.failed() && backup.createdAt().isAfter(Instant.parse(move.since())));
        return undecided ? archive : Moves.with(archive, null);
    }

    private boolean isOlder(String time, Duration age) {
        return kube.now()
                .isAfter(requireNonNullElse(Times.instant(time), Instant.EPOCH).plus(age));
    }

    private void announce(Move before, TenantArchive after) {
        Move move = after.getSpec().move();
        if (move == null && before.step() == Move.Step.PROVING) {
            kube.inform(
                    after,
                    Reason.MOVE_DONE,
                    before.title() + " is done"
                            + Locations.at(after.getSpec(), before.from())
                                    .map(left -> "; the files in " + before.from() + " stay until "
                                            + requireNonNullElse(left.eraseAfter(), "the archive is erased"))
                                    .orElse(""));
        } else if (move != null && move.step() == Move.Step.FAILED) {
            kube.warn(after, Reason.MOVE_FAILED, move.title() + " failed: " + move.failure());
        }
    }
}
