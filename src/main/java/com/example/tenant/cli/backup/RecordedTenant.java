package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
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

    /** An archive without a seal has the latest spec, or else the one that was sealed last. */
    static ArchiveSpec latest(List<TenantArchive> archives) {
        return archives.stream()
                .map(TenantArchive::getSpec)
                .max(Comparator.comparing(
                        spec -> spec.seal() == null ? "9" : spec.seal().sealedAt()))
                .orElseThrow();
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
