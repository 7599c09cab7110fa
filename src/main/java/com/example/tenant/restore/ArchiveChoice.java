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
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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
                        || stillApplies(request, full, newest)
                        || replacesFailedTry(request, newest, archives))) {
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

    /** Whether the request is to take the place of the one for which this archive's Cluster, which never started, was made. */
    public static boolean retries(RestoreFrom request, TenantArchive failed, List<TenantArchive> archives) {
        ArchiveSpec.Origin origin = failed.getSpec().restoredFrom();
        boolean restored = origin != null
                && (origin.archive() != null
                        || (origin.request() != null
                                && !Optionals.isTrue(origin.request().empty())));
        List<TenantArchive> full = archivesWithData(EnvironmentId.of(failed.getSpec()), archives).stream()
                .filter(archive -> !archive.name().equals(failed.name()))
                .toList();
        return names(request, failed)
                || (restored
                        && !wasRestoredFor(request, failed)
                        && (full.isEmpty() || stillApplies(request, full, full.get(full.size() - 1))));
    }

    /** Whether the environment's next Cluster would start from this request. */
    public static boolean isPending(RestoreFrom request, String environment, List<TenantArchive> archives) {
        List<TenantArchive> full = ArchiveHistory.of(environment, archives).withData();
        return full.isEmpty()
                || stillApplies(request, full, full.get(full.size() - 1))
                || replacesFailedTry(request, full.get(full.size() - 1), archives);
    }

    /** A request is stale if an earlier Cluster was restored from it or ran with it. It must not rewind a later one. */
    private static boolean stillApplies(RestoreFrom request, List<TenantArchive> full, TenantArchive newest) {
        if (request.replaces() != null) {
            return isFor(request, newest, full);
        }
        if (newest.name().equals(request.archive()) && !request.hasTarget()) {
            return true;
        }
        return full.stream()
                .map(TenantArchive::getSpec)
                .noneMatch(archive -> (archive.restoredFrom() != null
                                && request.equals(archive.restoredFrom().request()))
                        || request.equals(recordedRestoreFrom(archive)));
    }

    /** Whether {@code replaces} names the archive, or its Cluster. */
    public static boolean names(RestoreFrom request, TenantArchive archive) {
        return request.replaces() != null
                && (request.replaces().equals(archive.uid())
                        || request.replaces().equals(archive.getSpec().clusterUID()));
    }

    /** Whether the request is to replace this archive's data. A Cluster keeps its UID over a rewind, so a request that an earlier archive of it has seen is not. */
    public static boolean isFor(RestoreFrom request, TenantArchive newest, List<TenantArchive> archives) {
        return names(request, newest)
                && !wasRestoredFor(request, newest)
                && archives.stream()
                        .filter(other -> !other.name().equals(newest.name())
                                && other.getSpec().mayHaveData()
                                && names(request, other))
                        .noneMatch(other ->
                                wasRestoredFor(request, other) || request.equals(recordedRestoreFrom(other.getSpec())));
    }

    public static boolean wasRestoredFor(RestoreFrom request, TenantArchive archive) {
        ArchiveSpec.Origin origin = archive.getSpec().restoredFrom();
        return origin != null && request.equals(origin.request());
    }

    /** Whether {@code replaces} names a Cluster that came after the newest one with data and never had data itself. */
    private static boolean replacesFailedTry(RestoreFrom request, TenantArchive newest, List<TenantArchive> archives) {
        String environment = newest.environment();
        return archives.stream()
                .anyMatch(archive -> names(request, archive)
                        && archive.environment().equals(environment)
                        && Lineage.OLDEST_FIRST.compare(archive, newest) > 0);
    }

    /** The environment's restoreFrom at the time when the archive was last updated. */
    public static @Nullable RestoreFrom recordedRestoreFrom(ArchiveSpec archive) {
        return Optionals.orEmpty(Json.as(archive.tenantSpec(), Requests.class).environments()).stream()
                .filter(environment -> archive.environment().equals(environment.name()))
                .flatMap(environment -> Stream.ofNullable(environment.postgres()))
                .flatMap(postgres -> Stream.ofNullable(postgres.restoreFrom()))
                .findFirst()
                .orElse(null);
    }

    /** Only these fields of a stored Tenant spec are parsed, so that a newer release's other values cannot fail it. */
    private record Requests(@Nullable List<InEnvironment> environments) {
        private record InEnvironment(
                @Nullable String name, @Nullable InPostgres postgres) {}

        private record InPostgres(@Nullable RestoreFrom restoreFrom) {}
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
