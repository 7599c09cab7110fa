package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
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

    /** Those of {@link #withErased} that are still there. An older life never stands in for an erased one unasked. */
    static List<TenantArchive> of(
            LiveView cluster,
            String tenant,
            @Nullable String environment,
            @Nullable String named,
            @Nullable String time) {
        List<TenantArchive> chosen = withErased(cluster, tenant, environment, named, time);
        if (chosen.stream().allMatch(archive -> archive.getSpec().erasingOrErased())) {
            RestoreSources.requireUnerased(chosen.get(0));
        }
        return chosen.stream()
                .filter(archive -> !archive.getSpec().erasingOrErased())
                .toList();
    }

    /** The named one, or for each environment the newest that held data at that time. Never empty. */
    static List<TenantArchive> withErased(
            LiveView cluster,
            String tenant,
            @Nullable String environment,
            @Nullable String named,
            @Nullable String time) {
        Instant at = time == null ? Instant.MAX : Times.instant(time);
        if (at == null) {
            throw new Problem("InvalidTime", "\"" + time + "\" is no time: " + Form.TIME.advice());
        }
        Map<String, TenantArchive> newest = new TreeMap<>();
        List<TenantArchive> archives = cluster.of(TenantArchive.class, tenant);
        ClusterCommand.requireEnvironment(
                tenant,
                environment,
                archives.stream()
                        .map(archive -> archive.getSpec().environment())
                        .toList());
        archives.stream()
                .filter(archive -> archive.getSpec().heldData()
                        && (environment == null
                                || environment.equals(archive.getSpec().environment())))
                .filter(archive -> named != null
                        ? named.equals(archive.getMetadata().getName())
                        : !OffsetDateTime.parse(archive.getSpec().createdAt())
                                .toInstant()
                                .isAfter(at))
                .filter(archive -> running(cluster, archive)
                        .map(ClusterFacts::everHadPrimary)
                        .orElse(true))
                .sorted(Lineage.IN_ORDER)
                .forEach(archive -> newest.put(archive.getSpec().environment(), archive));
        if (newest.isEmpty()) {
            throw new Problem(
                    "NotFound",
                    "no archive of " + tenant + " fits; kubectl tenant archive list " + tenant
                            + " shows what there is");
        }
        return List.copyOf(newest.values());
    }

    /** The records of removed environments, if none of those that are meant ever had a database. */
    static List<TenantArchive> withoutDatabases(LiveView cluster, String tenant, @Nullable String environment) {
        List<TenantArchive> meant = cluster.of(TenantArchive.class, tenant).stream()
                .filter(archive -> environment == null
                        || environment.equals(archive.getSpec().environment()))
                .toList();
        return meant.stream().anyMatch(archive -> archive.getSpec().heldData())
                ? List.of()
                : meant.stream()
                        .filter(archive -> archive.getSpec().databases().isEmpty()
                                && !archive.getSpec().erasingOrErased())
                        .toList();
    }

    /** Has the stores inspected, and refuses a time that one of them cannot reach. */
    static void requireInRange(
            LiveView cluster, List<TenantArchive> sources, @Nullable String time, Terminal terminal) {
        InspectionRequest.refresh(cluster, sources, terminal);
        for (TenantArchive source : sources) {
            RestorableRange.require(
                    requireNonNullElse(
                            cluster.get(
                                    TenantArchive.class,
                                    null,
                                    source.getMetadata().getName()),
                            source),
                    time,
                    Instant.now());
        }
    }

    /** The Cluster of that life, if it is still there. */
    static Optional<ClusterFacts> running(LiveView cluster, TenantArchive archive) {
        ArchiveSpec life = archive.getSpec();
        return Optional.of(life)
                .filter(open -> open.phase() == TenantArchive.Phase.LIVE)
                .map(open -> cluster.get(Cluster.class, open.namespace(), open.clusterName()))
                .map(ClusterFacts::of)
                .filter(facts -> Lineage.isOf(archive, facts));
    }
}
