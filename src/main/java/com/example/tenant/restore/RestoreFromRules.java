package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a restoreFrom is still to be applied. Each is applied once, however long it stays in the Tenant. */
public final class RestoreFromRules {
    private RestoreFromRules() {}

    /** Whether the request is to take the place of the one for which this archive's Cluster, which never started, was made. */
    public static boolean retries(RestoreFrom request, TenantArchive failed, List<TenantArchive> archives) {
        ArchiveSpec.Origin origin = failed.getSpec().restoredFrom();
        boolean restored = origin != null
                && (origin.archive() != null
                        || (origin.request() != null
                                && !Optionals.isTrue(origin.request().empty())));
        List<TenantArchive> full = ArchiveHistory.of(failed.environment(), archives).withData().stream()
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
    static boolean stillApplies(RestoreFrom request, List<TenantArchive> full, TenantArchive newest) {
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
    static boolean replacesFailedTry(RestoreFrom request, TenantArchive newest, List<TenantArchive> archives) {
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
}
