package com.example.tenant.migration;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.RetainedAnnotation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Today's form of the annotations and archives of earlier releases. Each result is empty or unchanged if it has that. */
final class OldObjects {
    private OldObjects() {}

    /** 0.1.0 wrote the value in capitals. */
    static Optional<String> retainedAnnotation(Namespace namespace) {
        String value = MetadataKeys.annotation(namespace, MetadataKeys.RETAINED);
        return Stream.of(TenantStatus.Extent.values())
                .map(RetainedAnnotation::valueFor)
                .filter(word -> word.equalsIgnoreCase(value) && !word.equals(value))
                .findFirst();
    }

    /** 0.1.0 wrote a failure's reason as {@code BACKUP_FAILED}, and a shut-out without the Cluster's generation. */
    static Optional<String> gateAnnotation(Cluster cluster) {
        String stored = MetadataKeys.annotation(cluster, MetadataKeys.GATE);
        if (stored == null) {
            return Optional.empty();
        }
        JsonNode state = Json.read(stored, JsonNode.class);
        JsonNode before = state.deepCopy();
        if (state.get("failure") instanceof ObjectNode failure) {
            String reason = failure.path("reason").asText().replace("_", "");
            Stream.of(Reason.values())
                    .map(Reason::word)
                    .filter(reason::equalsIgnoreCase)
                    .forEach(word -> failure.put("reason", word));
        }
        if (state.get("shutOut") instanceof ObjectNode shutOut && !shutOut.hasNonNull("generation")) {
            shutOut.put("generation", cluster.getMetadata().getGeneration());
        }
        return Optional.of(Json.write(state)).filter(any -> !state.equals(before));
    }

    /** 0.2.0 recorded neither that an archive was made for an upgrade or a move, nor which installation erases it. */
    static ArchiveSpec archive(
            ArchiveSpec spec,
            Function<String, @Nullable TenantArchive> archives,
            Predicate<ArchiveSpec> hasCluster,
            Supplier<String> installation) {
        ArchiveSpec.Origin origin = spec.restoredFrom();
        if (origin != null && origin.archive() != null && origin.request() == null && origin.sameCluster() == null) {
            TenantArchive source = archives.apply(origin.archive());
            if (source != null && (hasCluster.test(source.getSpec()) || continues(spec, source.getSpec()))) {
                spec = spec.withRestoredFrom(new ArchiveSpec.Origin(origin.archive(), origin.targetTime(), null, true));
            }
        }
        boolean erasing = spec.erasure() != null && spec.erasure().erasedAt() == null;
        return erasing && spec.seal() == null && spec.installation() == null
                ? spec.withInstallation(installation.get())
                : spec;
    }

    /** Whether it has the source's Cluster, or was created while the source was still live. */
    private static boolean continues(ArchiveSpec spec, ArchiveSpec source) {
        if (spec.unused() || spec.clusterUID() != null) {
            return spec.unused() || Objects.equals(spec.clusterUID(), source.clusterUID());
        }
        Instant end = Times.instant(
                source.seal() == null ? source.lostAt() : source.seal().sealedAt());
        return end == null || end.isAfter(requireNonNullElse(Times.instant(spec.createdAt()), Instant.MAX));
    }

    /** 0.2.0 kept only in the Tenant's status that a Cluster which is to be replaced was refused its overlay. */
    static boolean hasUnmarkedRefusal(Tenant tenant, Cluster cluster) {
        ObjectMeta meta = cluster.getMetadata();
        return Optionals.orEmpty(TenantStatus.of(tenant).causes()).stream()
                        .anyMatch(cause -> meta.getNamespace().equals(cause.namespace())
                                && cause.reason().equals(Reason.OVERLAY_REFUSED.word()))
                && Json.tree(tenant.getSpec()).findValuesAsText("replaces").contains(meta.getUid());
    }
}
