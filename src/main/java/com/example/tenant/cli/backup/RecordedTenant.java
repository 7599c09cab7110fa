package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A Tenant as its archives remember it. */
final class RecordedTenant {
    /** A deployment tool prunes what has its label and is not in its sources, so these must not come back by themselves. */
    private static final Pattern TRACKING_LABEL = Pattern.compile(
            "([^/]*\\.)?(fluxcd\\.io|argoproj\\.io|helm\\.sh|k14s\\.io|applyset\\.kubernetes\\.io)/.*|app\\.kubernetes\\.io/(instance|managed-by)");

    private RecordedTenant() {}

    /** Of each environment's newest archive, the one that has the Tenant's last spec. */
    static ArchiveSpec latest(List<TenantArchive> newest) {
        return newest.stream()
                .max(Comparator.comparing(
                                (TenantArchive archive) -> !archive.getSpec().erasingOrErased())
                        .thenComparing(archive -> wasInUse(archive, newest))
                        .thenComparing(RecordedTenant::lastActive))
                .orElseThrow()
                .getSpec();
    }

    /**
     * Whether the archive was still being kept up to date when the Tenant went. One whose Cluster vanished is never sealed,
     * and keeps its spec while the Tenant goes on changing, or is deleted.
     */
    static boolean wasInUse(TenantArchive archive, List<TenantArchive> newest) {
        ArchiveSpec spec = archive.getSpec();
        Instant lostAt = requireNonNullElse(Times.instant(spec.lostAt()), Instant.MAX);
        return archive.seal() == null
                && newest.stream()
                        .filter(other -> other.seal() != null)
                        .noneMatch(removed -> lastActive(removed).isAfter(lostAt)
                                || TenantEdits.environment(spec.tenantSpec(), removed.environment())
                                        .filter(entry -> TenantEdits.hasDatabase(spec.tenantSpec(), entry))
                                        .isPresent());
    }

    private static Instant lastActive(TenantArchive archive) {
        Seal seal = archive.seal();
        String time = seal != null
                ? seal.sealedAt()
                : LastInspection.of(archive)
                        .contents()
                        .flatMap(LastInspection::until)
                        .orElse(archive.getSpec().createdAt());
        return requireNonNull(Times.instant(time));
    }

    static Tenant of(ArchiveSpec archive, JsonNode spec) {
        Map<String, String> labels = new TreeMap<>(Optionals.orEmpty(archive.tenantLabels()));
        labels.keySet().removeIf(TRACKING_LABEL.asMatchPredicate());
        var tenant = new Tenant();
        tenant.getMetadata().setName(archive.tenant());
        tenant.getMetadata().setLabels(labels);
        tenant.setSpec(Json.as(spec, TenantSpec.class));
        return tenant;
    }
}
