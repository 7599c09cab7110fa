package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Location;
import com.example.tenant.api.Move;
import com.example.tenant.api.MoveBuilder;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The changes that a move makes to its archive. Each is one write, so that the operator can be stopped anywhere. */
final class Moves {
    /** An upload that began just before the switch may still end in the store that was left. */
    private static final Duration DRAIN = Duration.ofMinutes(10);

    private Moves() {}

    static TenantArchive begun(
            TenantArchive archive, StoreConfig target, @Nullable String keepBackupsFor, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Move move = MoveBuilder.builder()
                .from(StoreLocation.describe(spec.objectStore()))
                .to(StoreLocation.describe(target))
                .step(Move.Step.COPYING)
                .since(Times.stamp(now))
                .keepBackupsFor(keepBackupsFor)
                .leavesAdoptedFolder(spec.keepsAdoptedFolder() ? Boolean.TRUE : null)
                .build();
        return with(Locations.with(archive, Locations.location(Location.Role.NEXT, target, now)), move);
    }

    /** What has been copied stays on record as a former location, so that it is erased like the rest. */
    static TenantArchive withdrawn(TenantArchive archive, Instant now) {
        return with(
                archive.getSpec()
                        .location(Location.Role.NEXT)
                        .map(next -> Locations.with(
                                archive,
                                former(
                                        next.objectStore(),
                                        requireNonNull(archive.getSpec().move()),
                                        now)))
                        .orElse(archive),
                null);
    }

    static TenantArchive at(TenantArchive archive, Move.Step step, Instant now) {
        return with(
                archive,
                requireNonNull(archive.getSpec().move())
                        .withStep(step)
                        .withSince(Times.stamp(now))
                        .withEffectiveAt(null));
    }

    static TenantArchive with(TenantArchive archive, @Nullable Move move) {
        return Archives.withSpec(archive, archive.getSpec().withMove(move));
    }

    /** If a file could not be copied, the store that is left has the only copy of it, and so gets no date. */
    static TenantArchive switched(TenantArchive archive, Location next, Instant now) {
        CopyStatus copy = Locations.status(archive, next.objectStore()).copy();
        Move move = requireNonNull(archive.getSpec().move());
        return at(
                withFirst(
                        copy != null && copy.damage() != null ? with(archive, move.withKeepBackupsFor(null)) : archive,
                        next,
                        false,
                        now),
                Move.Step.PROVING,
                now);
    }

    /** For a first store that a person has declared gone. Nothing is copied from it, and nothing is left there to erase. */
    static TenantArchive switchedWithoutCopy(TenantArchive archive, Location next, Instant now) {
        TenantArchive switched = switched(Archives.withoutAnnotation(archive, MetadataKeys.FILES_GONE), next, now);
        return Locations.without(switched, requireNonNull(archive.getSpec().objectStore()));
    }

    /** A pause that ran out of time is tried once more, since each one keeps WAL from being archived. */
    static TenantArchive resumed(TenantArchive archive, Instant now) {
        Move move = requireNonNull(archive.getSpec().move());
        return at(
                with(archive, move.withFailure("the last WAL was not copied in time while archiving was paused")),
                move.failure() == null ? Move.Step.COPYING : Move.Step.FAILED,
                now);
    }

    static TenantArchive switchedBack(TenantArchive archive, String cause, Instant now) {
        Move move = requireNonNull(archive.getSpec().move());
        TenantArchive back = Locations.at(archive.getSpec(), move.from())
                .map(left -> withFirst(archive, left, Optionals.isTrue(move.leavesAdoptedFolder()), now))
                .orElse(archive);
        return at(with(back, move.withFailure(Messages.message(cause))), Move.Step.FAILED, now);
    }

    /** The location and the first store change places. The retention rule is applied anew, once its marks are there. */
    private static TenantArchive withFirst(
            TenantArchive archive, Location location, boolean adoptedFolder, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        StoreConfig left = requireNonNull(spec.objectStore());
        Inspection ofLeft = Archives.state(archive).inspection();
        Inspection ofNew = Locations.status(archive, location.objectStore()).inspection();
        ArchiveSpec.Adoption adoption = spec.adoption();
        TenantArchive without = Locations.without(archive, location.objectStore());
        TenantArchive changed = Archives.withSpec(
                without,
                without.getSpec()
                        .withObjectStore(location.objectStore())
                        .withAdoption(adoption == null ? null : adoption.withKeptFolder(adoptedFolder)));
        changed = Locations.with(
                changed, former(left, requireNonNull(spec.move()), now).withDrainUntil(Times.stamp(now.plus(DRAIN))));
        changed = Locations.withStatus(changed, left, status -> status.withInspection(ofLeft));
        return Locations.withStatus(
                changed,
                location.objectStore(),
                status -> status.withInspection(ofNew).withRetention(null));
    }

    private static Location former(StoreConfig store, Move move, Instant now) {
        return Locations.location(Location.Role.FORMER, store, now)
                .withEraseAfter(DurationFormat.CALENDAR
                        .after(now, move.keepBackupsFor())
                        .map(Times::stamp)
                        .orElse(null));
    }
}
