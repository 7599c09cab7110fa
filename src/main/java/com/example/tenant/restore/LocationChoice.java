package com.example.tenant.restore;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import com.example.tenant.vault.CopyTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which of an archive's locations a restore reads. It never silently takes one that has less than another. */
public final class LocationChoice {
    private LocationChoice() {}

    /** The views that may be read, the first store first. Throws a {@link Problem} if a vault is asked for and there is none. */
    public static List<TenantArchive> allowed(TenantArchive archive, Location.@Nullable Choice choice) {
        if (choice == Location.Choice.VAULT) {
            return List.of(Locations.vault(archive)
                    .filter(vault -> vault.getSpec().inspects())
                    .orElseThrow(() -> new Problem(
                            Reason.RESTORE_FAILED,
                            "the archive " + archive.name() + " has no vault that is inspected; leave location out")));
        }
        return choice != null || !archive.getSpec().inspects()
                ? List.of(archive)
                : Locations.views(archive).stream()
                        .filter(view -> !Locations.is(view, Location.Role.NEXT))
                        .sorted(Comparator.comparing(view -> Locations.is(view, Location.Role.FORMER)))
                        .toList();
    }

    /** Whether the locations must be compared, because nothing says where the database ended or a file has gone bad. */
    static boolean compares(RestoreRequest request) {
        return request.archive().phase() != TenantArchive.Phase.LIVE
                && ((request.targetTime() == null && request.recordedEnd() == null)
                        || hasDamagedFiles(request.archive()));
    }

    /** The best first: the one whose WAL goes furthest, and among equals one whose files have been checked, if that matters. */
    static List<TenantArchive> compared(TenantArchive archive, List<TenantArchive> views) {
        return views.stream()
                .sorted(Comparator.comparing(
                                (TenantArchive view) -> LastInspection.of(view).newestWal())
                        .thenComparing(view -> hasDamagedFiles(archive) && Locations.is(view, Location.Role.VAULT))
                        .reversed())
                .toList();
    }

    private static boolean hasDamagedFiles(TenantArchive archive) {
        return Locations.vault(archive)
                .flatMap(Locations::copy)
                .map(CopyStatus::damage)
                .isPresent();
    }

    /** Why another location must not stand in for the first store, if it must not: it might lack the newest commits. */
    static Optional<String> mayLackCommits(RestoreRequest request, TenantArchive other) {
        TenantArchive archive = request.archive();
        if (request.location() != null || request.targetTime() != null || request.recordedEnd() != null) {
            return Optional.empty();
        }
        if (!Locations.is(other, Location.Role.VAULT)) {
            return Optional.of(Locations.title(other) + " does not have the newest commits");
        }
        String choice = ", or choose the location Vault to restore what the vault has";
        Optional<String> fault = LastInspection.of(archive).fault();
        if (fault.isPresent()) {
            boolean whole = isCopiedSinceLoss(other) && !hasDamagedFiles(archive);
            return fault.filter(cause -> !StoreFault.Kind.NO_BUCKET.matches(cause) && !whole)
                    .map(cause -> "the first store cannot be read, and may have commits that the vault lacks: " + cause
                            + "; fix that" + choice);
        }
        // Nothing is copied for an archive that was discovered or imported.
        return Optional.of("the first store's last WAL has not been copied to the vault yet; wait" + choice)
                .filter(any -> archive.phase() == TenantArchive.Phase.LOST
                        && Archives.state(archive).reported() != null
                        && !isCopiedSinceLoss(other));
    }

    static boolean isCopiedSinceLoss(TenantArchive view) {
        Instant lostAt = Times.instant(view.getSpec().lostAt());
        return lostAt != null
                && CopyTask.copiedUpTo(Locations.copy(view).orElse(null)).isAfter(lostAt);
    }

    /** Throws the first location's {@link Problem} if the check fails at each location that may be read. */
    public static void requireAny(
            TenantArchive archive, Location.@Nullable Choice choice, Consumer<TenantArchive> check) {
        List<Problem> problems = new ArrayList<>();
        for (TenantArchive view : allowed(archive, choice)) {
            try {
                check.accept(view);
                // A location that has not been read passes every check, and proves nothing against the first one's.
                if (problems.isEmpty() || LastInspection.of(view).contents().isPresent()) {
                    return;
                }
            } catch (Problem problem) {
                problems.add(problem);
            }
        }
        throw problems.get(0);
    }
}
