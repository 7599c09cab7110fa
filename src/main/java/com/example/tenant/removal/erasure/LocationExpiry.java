package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Location;
import com.example.tenant.api.LocationStatus;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.vault.CopyTask;
import com.example.tenant.vault.Expired;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What may be deleted from one location of an archive that is not being erased. */
public final class LocationExpiry {

    /**
     * The decision on a former location.
     *
     * @param clearance null unless its folder may be erased now
     * @param awaitsInspection whether it waits only for a new inspection of the first store
     */
    public record Decision(
            @Nullable Expiry expiry,
            @Nullable Instant next,
            @Nullable Notice notice,
            @Nullable FolderClearance clearance,
            boolean awaitsInspection) {}

    private LocationExpiry() {}

    /**
     * Whether the location's retention rule is applied. A vault's waits for its first complete copy, or it would expire
     * backups that are still to come.
     */
    public static boolean hasRule(TenantArchive view) {
        return view.getSpec().retention() != null
                && view.phase() == TenantArchive.Phase.LIVE
                && LastInspection.of(view).contents().isPresent()
                && (Locations.of(view).isEmpty()
                        || Locations.copy(view).map(CopyStatus::copiedUpTo).isPresent());
    }

    /** Whether nothing may expire. After a conflict, the vault's newest backups may be the forged ones. */
    public static boolean isInUse(TenantArchive view, List<String> readers) {
        return view.getSpec().onHold()
                || !readers.isEmpty()
                || Locations.copy(view).filter(CopyStatus::hasConflict).isPresent();
    }

    /** A clearance for what was planned for a vault, if the plan's rule and limits are on record and still in force. */
    public static Optional<FolderClearance> ofVault(
            TenantArchive view, RetentionStatus planned, Expired expired, List<String> readers) {
        RetentionStatus recorded = Archives.state(view).retention();
        boolean cleared = Locations.is(view, Location.Role.VAULT)
                && hasRule(view)
                && !isInUse(view, readers)
                && recorded != null
                && recorded.withProblem(null).equals(planned)
                && requireNonNullElse(planned.pending(), planned.applied())
                        .equals(view.getSpec().retention());
        return cleared ? Optional.of(new FolderClearance(view.getSpec(), null, expired)) : Optional.empty();
    }

    /** A former location has its date, warning and holds as an archive has. {@code readers} is asked only once it is due. */
    public static Decision ofFormer(
            TenantArchive archive,
            Location former,
            ExpirySchedule schedule,
            Supplier<List<String>> readers,
            Clocks clocks) {
        TenantArchive view = Locations.view(archive, former);
        LocationStatus stored = Locations.status(archive, former.objectStore());
        TenantArchive ended = Archives.withExpiry(
                Archives.lost(Archives.withEraseAfter(view, former.eraseAfter()), clocks.earlier()), stored.expiry());
        ExpirySchedule.ExpiryStatus status =
                schedule.of(Archives.withoutAnnotation(ended, MetadataKeys.ERASE_NOW), clocks);
        Notice notice = status.notice() == null
                ? null
                : new Notice(
                        true,
                        status.notice().reason(),
                        "in " + Locations.title(view) + ", " + status.notice().message());
        if (!status.due()) {
            return new Decision(status.expiry(), status.next(), notice, null, false);
        }
        Expiry due = requireNonNull(status.expiry());
        LastInspection first = LastInspection.of(archive);
        Optional<Expiry> blocked = readers.get().stream()
                .findFirst()
                .map(reader -> due.withReason(Expiry.Reason.IN_USE, "it waits for " + reader))
                .or(() -> Optional.of(due.withReason(
                                Expiry.Reason.SHARED_BACKUPS, "it may be the same folder as another location"))
                        .filter(any -> archive.getSpec()
                                        .stores()
                                        .filter(store -> StoreLocation.of(store)
                                                .overlaps(StoreLocation.of(former.objectStore())))
                                        .count()
                                > 1))
                .or(() -> Optional.of(due.withReason(
                                Expiry.Reason.SUCCESSOR_UNPROVEN,
                                "it waits until the move has ended and the first store has an intact backup"))
                        .filter(any -> !first.restoresEverything()
                                || CopyTask.drains(former, stored.copy())
                                || (archive.getSpec().move() != null
                                        && archive.getSpec().move().switching())));
        if (blocked.isPresent()) {
            return new Decision(blocked.get(), clocks.earlier().plus(LastInspection.MAX_AGE), notice, null, false);
        }
        boolean fresh = clocks.isWithin(LastInspection.MAX_AGE, first.at());
        return new Decision(
                due.withReason(Expiry.Reason.ERASING, "deleting its files"),
                null,
                notice,
                fresh ? new FolderClearance(view.getSpec(), null) : null,
                !fresh);
    }
}
