package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.restore.LocationChoice;
import com.example.tenant.restore.RestorableRange;
import com.example.tenant.restore.RestoreSources;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Picks the archives that a command is to restore. */
final class ArchiveSelection {
    private ArchiveSelection() {}

    /** {@link #withErased} minus the erased archives. It never falls back from an erased archive to an older one. */
    static List<TenantArchive> of(
            LiveView cluster,
            String tenant,
            @Nullable String environment,
            @Nullable String named,
            @Nullable String time) {
        List<TenantArchive> chosen = withErased(cluster, tenant, environment, named, time);
        List<TenantArchive> unerased = chosen.stream()
                .filter(archive -> !archive.getSpec().erasingOrErased())
                .toList();
        if (unerased.isEmpty()) {
            RestoreSources.requireUnerased(chosen.get(0));
        }
        return unerased;
    }

    /** The named archive, or each environment's newest archive that had data at that time. Throws if there is none. */
    static List<TenantArchive> withErased(
            LiveView cluster,
            String tenant,
            @Nullable String environment,
            @Nullable String named,
            @Nullable String time) {
        Instant at = requireNonNullElse(Times.instant(time), Instant.MAX);
        Map<String, TenantArchive> newest = new TreeMap<>();
        List<TenantArchive> archives = cluster.of(TenantArchive.class, tenant);
        TenantLookup.inEnvironment(tenant, environment, archives, TenantArchive::environment).stream()
                .filter(archive -> archive.getSpec().mayHaveData())
                .filter(archive -> named != null
                        ? named.equals(archive.name())
                        : !OffsetDateTime.parse(archive.getSpec().createdAt())
                                .toInstant()
                                .isAfter(at))
                .filter(archive -> !hasNeverStarted(cluster, archive))
                .sorted(Lineage.OLDEST_FIRST)
                .forEach(archive -> newest.put(archive.environment(), archive));
        if (newest.isEmpty()) {
            throw new Problem("no archive of " + tenant + " matches; kubectl tenant archive list " + tenant
                    + " shows what there is");
        }
        return List.copyOf(newest.values());
    }

    /** The archives of environments without a database. Empty if any selected environment ever had data. */
    static List<TenantArchive> withoutDatabases(LiveView cluster, String tenant, @Nullable String environment) {
        List<TenantArchive> meant = cluster.of(TenantArchive.class, tenant).stream()
                .filter(archive -> environment == null || environment.equals(archive.environment()))
                .toList();
        return meant.stream().anyMatch(archive -> archive.getSpec().mayHaveData())
                ? List.of()
                : meant.stream()
                        .filter(archive -> archive.getSpec().databases().isEmpty()
                                && !archive.getSpec().erasingOrErased())
                        .toList();
    }

    /** Requests an inspection of the stores, and throws if one of the archives cannot be restored to that time. */
    static void requireInRange(
            LiveView cluster,
            List<TenantArchive> sources,
            @Nullable String time,
            Location.@Nullable Choice location,
            Terminal terminal) {
        InspectionRequest.refresh(cluster, sources, terminal);
        for (TenantArchive source : sources) {
            TenantArchive current = cluster.get(TenantArchive.class, source.name());
            LocationChoice.requireAny(
                    requireNonNullElse(current, source),
                    location,
                    view -> RestorableRange.require(view, time, Instant.now()));
        }
    }

    /** The archive's Cluster, if it still exists. */
    static Optional<ClusterFacts> running(LiveView cluster, TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        return Optional.of(spec)
                .filter(open -> open.phase() == TenantArchive.Phase.LIVE)
                .map(open -> cluster.get(Cluster.class, open.namespace(), open.clusterName()))
                .map(ClusterFacts::of)
                .filter(facts -> Lineage.isOf(archive, facts));
    }

    /** Whether the archive's Cluster exists and has never had a primary, as while it is being restored. */
    static boolean hasNeverStarted(LiveView cluster, TenantArchive archive) {
        return running(cluster, archive)
                .filter(facts -> !facts.everHadPrimary())
                .isPresent();
    }
}
