package com.example.tenant.selfservice;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.SelfService;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the TenantDatabase. It omits messages, which are for the platform team and may name other tenants. */
final class TenantDatabases {
    private static final int MAX_RANGES = 32;

    private TenantDatabases() {}

    /**
     * @param info null while there is no Cluster
     * @param settings null if they cannot be resolved
     */
    static TenantDatabase desired(
            EnvironmentSettings environment,
            @Nullable DatabaseSettings settings,
            List<Finding> findings,
            TenantStatus.@Nullable DatabaseInfo info,
            List<TenantArchive> readable,
            @Nullable Instant maintenance) {
        List<Finding> ofDatabase = about(findings, ConditionType.DATABASE);
        List<Finding> ofBackups = about(findings, ConditionType.BACKUP);
        var database = new TenantDatabase();
        database.setMetadata(environment.id().metadata(environment.clusterName(), Component.DATABASE));
        database.setStatus(new TenantDatabase.Overview(
                info != null && Optionals.isTrue(info.hibernated())
                        ? TenantDatabase.Health.HIBERNATED
                        : health(ofDatabase, info),
                environment.ephemeral() ? null : health(ofBackups, info),
                Optionals.nullIfEmpty(Stream.concat(ofDatabase.stream(), ofBackups.stream())
                        .map(finding -> finding.reason().word())
                        .distinct()
                        .toList()),
                info == null ? null : info.connectionSecret(),
                info == null ? null : info.lastGoodBackup(),
                info == null || readable.isEmpty()
                        ? null
                        : restorable(readable, Optionals.isTrue(info.walArchiving()))
                                .orElse(null),
                info == null ? null : info.lastDrill(),
                maintenance == null ? null : Times.stamp(maintenance),
                !about(findings, ConditionType.MAINTENANCE).isEmpty(),
                settings == null || settings.selfService() == null
                        ? null
                        : new SelfService(
                                settings.copiesAllowed(),
                                Times.text(settings.selfService().maxAge()))));
        return database;
    }

    /** The archives that a copy can be made from, oldest first: the current one, and the Cluster's earlier ones in the same store. */
    static List<TenantArchive> readable(TenantArchive current, List<TenantArchive> archives) {
        ArchiveSpec spec = current.getSpec();
        Stream<TenantArchive> earlier = archives.stream()
                .filter(other -> other.phase() == TenantArchive.Phase.SEALED
                        && other.getSpec().mayHaveData()
                        && !other.getSpec().erasingOrErased()
                        && Objects.equals(other.getSpec().clusterUID(), spec.clusterUID())
                        && !other.name().equals(current.name())
                        && StoreLocation.same(other.getSpec().objectStore(), spec.objectStore()));
        return Stream.concat(earlier.sorted(Lineage.OLDEST_FIRST), Stream.of(current))
                .toList();
    }

    /** Empty unless the current archive's store was inspected. While WAL is archived the newest range is open, so it cannot go stale. */
    static Optional<List<TenantDatabase.Range>> restorable(List<TenantArchive> readable, boolean archiving) {
        TenantArchive current = readable.get(readable.size() - 1);
        List<TenantDatabase.Range> all = readable.stream()
                .flatMap(archive -> LastInspection.of(archive).contents().stream()
                        .flatMap(found -> found.ranges().stream())
                        .map(range -> new TenantDatabase.Range(
                                LastInspection.from(range),
                                range.latest() && archiving && archive.name().equals(current.name())
                                        ? null
                                        : range.until())))
                .toList();
        return LastInspection.of(current)
                .contents()
                .map(any -> all.subList(Math.max(0, all.size() - MAX_RANGES), all.size()));
    }

    private static List<Finding> about(List<Finding> findings, ConditionType type) {
        return findings.stream()
                .filter(finding -> finding.conditionType() == type)
                .toList();
    }

    private static TenantDatabase.Health health(List<Finding> findings, TenantStatus.@Nullable DatabaseInfo info) {
        if (findings.stream().anyMatch(Finding::failure)) {
            return TenantDatabase.Health.FAILING;
        }
        return findings.isEmpty() && info != null ? TenantDatabase.Health.HEALTHY : TenantDatabase.Health.PENDING;
    }
}
