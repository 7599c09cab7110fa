package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides what a new Cluster starts from. A database with data is never silently followed by an empty one. */
public final class ArchiveChoice {

    private ArchiveChoice() {}

    /**
     * Chooses the origin, or throws a {@link Problem} that tells the user what to write in the Tenant.
     *
     * @param archives all archives of the tenant
     * @param byName finds any tenant's archive
     */
    public static ArchiveSpec.Origin choose(
            DatabaseSettings settings, List<TenantArchive> archives, Function<String, @Nullable TenantArchive> byName) {
        EnvironmentId id = settings.id();
        List<TenantArchive> full = settings.backup() == null ? List.of() : archivesWithData(id, archives);
        TenantArchive newest = full.isEmpty() ? null : full.get(full.size() - 1);
        RestoreFrom request = settings.restoreFrom();
        if (request != null
                && (newest == null
                        || RestoreFromRules.stillApplies(request, full, newest)
                        || RestoreFromRules.replacesFailedTry(request, newest, archives))) {
            // The environment's own database has been removed by this point, so it has no live archive.
            boolean ownData = newest != null
                    && request.replaces() != null
                    && id.environment().equals(request.environment());
            return ownData
                    ? new ArchiveSpec.Origin(requireNonNull(newest).name(), request.targetTime(), request, null)
                    : requested(id, request, archives, byName);
        }
        if (newest == null) {
            return ArchiveSpec.Origin.EMPTY_START;
        }
        if (newest.phase() == TenantArchive.Phase.ERASED) {
            return afterErasure(settings, full);
        }
        if (newest.getSpec().erasingOrErased() && settings.onExistingArchive() != OnExistingArchive.START_EMPTY) {
            throw new Problem(
                    Reason.ARCHIVE_EXISTS,
                    "the archive " + newest.name()
                            + " is being erased. Wait for that, or under this environment's postgres write restoreFrom: {empty: true, replaces: "
                            + newest.uid() + "}");
        }
        String name = newest.name();
        // A Cluster that vanished is an accident, so StartEmpty is ignored: it would hide the loss.
        boolean lost = newest.phase() == TenantArchive.Phase.LOST;
        if (settings.onExistingArchive() == OnExistingArchive.RESTORE) {
            return new ArchiveSpec.Origin(name, null, null, null);
        }
        if (settings.onExistingArchive() == OnExistingArchive.START_EMPTY && !lost) {
            return ArchiveSpec.Origin.EMPTY_START;
        }
        throw new Problem(
                lost ? Reason.CLUSTER_LOST : Reason.ARCHIVE_EXISTS,
                (lost
                                ? "the Cluster has vanished, and the operator did not remove it; its backups are in the archive "
                                : "an earlier database is in the archive ")
                        + name
                        + ". Under this environment's postgres, write restoreFrom: {archive: " + name
                        + "} to bring it back, or restoreFrom: {empty: true} to start afresh"
                        + (request == null
                                ? ""
                                : ". The current restoreFrom was applied already; add replaces: " + newest.uid()
                                        + " to use it again"));
    }

    /** Never restores an older archive automatically, because its data would be mistaken for the latest. */
    private static ArchiveSpec.Origin afterErasure(DatabaseSettings settings, List<TenantArchive> full) {
        Optional<String> older = full.stream()
                .filter(archive -> archive.phase() != TenantArchive.Phase.ERASED)
                .map(archive -> archive.name())
                .reduce((earlier, later) -> later);
        if (older.isEmpty() || settings.onExistingArchive() == OnExistingArchive.START_EMPTY) {
            return ArchiveSpec.Origin.EMPTY_START;
        }
        throw new Problem(
                Reason.ARCHIVE_EXISTS,
                "the last database's backups were erased, and an earlier one is in the archive " + older.get()
                        + ". Under this environment's postgres, write restoreFrom with replaces: "
                        + full.get(full.size() - 1).uid()
                        + ", and archive: " + older.get() + " to bring that back or empty: true to start afresh");
    }

    /** The explanation, if this database started empty because the previous archive had been erased. */
    public static Optional<String> whyEmpty(TenantArchive archive, List<TenantArchive> archives) {
        ArchiveSpec spec = archive.getSpec();
        return archivesWithData(EnvironmentId.of(spec), archives).stream()
                .filter(earlier -> spec.restoredFrom() == null && Lineage.OLDEST_FIRST.compare(earlier, archive) < 0)
                .reduce((earlier, later) -> later)
                .flatMap(last -> Optional.ofNullable(last.getSpec().erasure())
                        .map(Erasure::erasedAt)
                        .filter(erasedAt -> erasedAt.compareTo(spec.createdAt()) <= 0)
                        .map(erasedAt ->
                                "it started empty, because the archive " + last.name() + " was erased at " + erasedAt));
    }

    private static List<TenantArchive> archivesWithData(EnvironmentId id, List<TenantArchive> archives) {
        return ArchiveHistory.of(id.environment(), archives).withData();
    }

    /** Resolves a {@code restoreFrom}. Throws a {@link Problem} if its source is missing or closed to this tenant. */
    public static ArchiveSpec.Origin requested(
            EnvironmentId id,
            RestoreFrom request,
            List<TenantArchive> archives,
            Function<String, @Nullable TenantArchive> byName) {
        if (request.environment() != null) {
            TenantArchive live = ArchiveHistory.of(request.environment(), archives)
                    .current()
                    .filter(archive -> archive.phase() == TenantArchive.Phase.LIVE)
                    .orElseThrow(() -> new Problem(
                            Reason.RESTORE_SOURCE_MISSING,
                            "the environment " + request.environment()
                                    + " has no live database with backups; name an archive instead"));
            return new ArchiveSpec.Origin(live.name(), request.targetTime(), request, null);
        }
        if (request.archive() != null) {
            readable(id.tenant(), request.archive(), byName);
        }
        return new ArchiveSpec.Origin(request.archive(), request.targetTime(), request, null);
    }

    public static TenantArchive readable(String tenant, String name, Function<String, @Nullable TenantArchive> byName) {
        TenantArchive archive = byName.apply(name);
        if (archive == null) {
            throw new Problem(
                    Reason.RESTORE_SOURCE_MISSING,
                    "there is no TenantArchive " + name + "; kubectl get tenantarchives lists them");
        }
        if (!archive.tenant().equals(tenant)
                && !Optionals.orEmpty(archive.getSpec().restorableBy()).contains(tenant)) {
            throw new Problem(
                    Reason.RESTORE_NOT_ALLOWED,
                    "the archive " + name + " is another tenant's; add " + tenant
                            + " to its spec.restorableBy to allow this");
        }
        RestoreSources.requireUnerased(archive);
        return archive;
    }
}
