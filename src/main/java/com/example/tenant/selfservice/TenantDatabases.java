package com.example.tenant.selfservice;

import com.example.tenant.api.SelfService;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the TenantDatabase. It omits messages, which are for the platform team and may name other tenants. */
final class TenantDatabases {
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
            @Nullable TenantArchive archive,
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
                info == null || archive == null
                        ? null
                        : restorable(archive, Optionals.isTrue(info.walArchiving()))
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

    /** Empty unless the store was inspected. While WAL is archived the newest range is open, so it cannot go stale. */
    static Optional<List<TenantDatabase.Range>> restorable(TenantArchive archive, boolean archiving) {
        return LastInspection.of(archive)
                .contents()
                .map(found -> found.ranges().stream()
                        .map(range -> new TenantDatabase.Range(
                                LastInspection.from(range), range.latest() && archiving ? null : range.until()))
                        .toList());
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
