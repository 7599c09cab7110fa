package com.example.tenant.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantArchiveStateBuilder;
import com.example.tenant.api.Verification;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes to TenantArchives. Each method returns a copy whose phase is derived from its spec. */
public final class Archives {
    private Archives() {}

    public static TenantArchive of(ObjectMeta metadata, ArchiveSpec spec) {
        var archive = new TenantArchive();
        archive.setMetadata(metadata);
        archive.setSpec(spec);
        archive.setStatus(
                TenantArchiveStateBuilder.builder().phase(spec.phase()).build());
        return archive;
    }

    /** The archive's status, or a default if the archive was applied without one. */
    public static TenantArchive.State state(TenantArchive archive) {
        return requireNonNullElse(
                archive.getStatus(),
                TenantArchiveStateBuilder.builder().phase(archive.phase()).build());
    }

    /** Keeps the metadata, and all of the status except the phase. */
    public static TenantArchive withSpec(TenantArchive archive, ArchiveSpec spec) {
        return copy(archive, spec, state(archive));
    }

    static TenantArchive withState(TenantArchive archive, TenantArchive.State state) {
        return copy(archive, archive.getSpec(), state);
    }

    private static TenantArchive copy(TenantArchive archive, ArchiveSpec spec, TenantArchive.State state) {
        TenantArchive changed = of(archive.getMetadata(), spec);
        changed.setStatus(state.withPhase(spec.phase())
                .withConditions(
                        state.verification() == null
                                ? null
                                : List.of(state.verification().condition())));
        return changed;
    }

    /** {@code answersRequest} removes the annotation that requested the inspection. */
    public static TenantArchive inspected(
            TenantArchive archive, @Nullable Inspection inspection, boolean answersRequest) {
        TenantArchive changed = withState(archive, state(archive).withInspection(inspection));
        return answersRequest ? withoutAnnotation(changed, MetadataKeys.INSPECT) : changed;
    }

    public static TenantArchive withoutAnnotation(TenantArchive archive, String annotation) {
        TenantArchive changed = withSpec(archive, archive.getSpec());
        changed.setMetadata(archive.getMetadata().toBuilder()
                .removeFromAnnotations(annotation)
                .build());
        return changed;
    }

    public static TenantArchive annotated(TenantArchive archive, String annotation, String value) {
        TenantArchive changed = withSpec(archive, archive.getSpec());
        changed.setMetadata(archive.getMetadata().toBuilder()
                .addToAnnotations(annotation, value)
                .build());
        return changed;
    }

    public static TenantArchive withExpiry(TenantArchive archive, @Nullable Expiry expiry) {
        return withState(archive, state(archive).withExpiry(expiry));
    }

    static TenantArchive withHoldHistory(TenantArchive archive, List<Hold.Period> holds) {
        return withState(archive, state(archive).withHolds(Optionals.nullIfEmpty(holds)));
    }

    public static TenantArchive withWalExpiredBefore(TenantArchive archive, String segment) {
        return withState(archive, state(archive).withWalExpiredBefore(segment));
    }

    static TenantArchive withAudit(TenantArchive archive, List<AuditEntry> entries) {
        return withState(archive, state(archive).withAudit(entries));
    }

    /** Drops the Tenant's labels, and its spec, which names its admins. Keeps only restoreFrom, so that it is not applied again. */
    public static TenantArchive withoutTenantSpec(TenantArchive archive) {
        ObjectNode rest = Json.object();
        String name = archive.environment();
        for (JsonNode environment : Json.tree(archive.getSpec().tenantSpec()).path("environments")) {
            JsonNode request = environment.at("/postgres/restoreFrom");
            if (request.isObject() && environment.path("name").asText().equals(name)) {
                rest.putArray("environments")
                        .addObject()
                        .put("name", name)
                        .putObject("postgres")
                        .set("restoreFrom", request);
            }
        }
        return withoutAnnotation(
                withSpec(archive, archive.getSpec().withTenantSpec(rest).withTenantLabels(null)),
                "kubectl.kubernetes.io/last-applied-configuration");
    }

    /**
     * Recomputes eraseAfter only if keepBackupsFor has changed, so that a date which a person has edited is kept.
     * Also sets the Cluster's UID, in case the operator was stopped before it had recorded that.
     */
    public static TenantArchive sealed(TenantArchive archive, Seal seal, @Nullable String clusterUid) {
        ArchiveSpec was = archive.getSpec();
        String eraseAfter = was.eraseAfter();
        if (!Objects.equals(
                seal.keepBackupsFor(), was.seal() == null ? null : was.seal().keepBackupsFor())) {
            eraseAfter = eraseAfterOf(seal);
        }
        return withSpec(archive, was.withClusterUID(clusterUid).withSeal(seal).withEraseAfter(eraseAfter));
    }

    /** The seal's time plus its keepBackupsFor, if it has both. */
    public static @Nullable String eraseAfterOf(Seal seal) {
        return Optional.ofNullable(Times.instant(seal.sealedAt()))
                .flatMap(time -> DurationFormat.CALENDAR.after(time, seal.keepBackupsFor()))
                .map(Times::stamp)
                .orElse(null);
    }

    /** Unsealing also clears eraseAfter. */
    public static TenantArchive unsealed(TenantArchive archive) {
        return withSpec(archive, archive.getSpec().withSeal(null).withEraseAfter(null));
    }

    public static TenantArchive lost(TenantArchive archive, Instant now) {
        return withSpec(archive, archive.getSpec().withLostAt(Times.stamp(now)));
    }

    public static TenantArchive withCreatedAt(TenantArchive archive, Instant start) {
        return withSpec(archive, archive.getSpec().withCreatedAt(Times.stamp(start)));
    }

    public static TenantArchive withVerification(TenantArchive archive, @Nullable Verification verification) {
        return withState(archive, state(archive).withVerification(verification));
    }

    public static TenantArchive withRetained(TenantArchive archive, RetainedData retained) {
        return withSpec(archive, archive.getSpec().withRetained(retained));
    }

    public static TenantArchive withEraseAfter(TenantArchive archive, @Nullable String eraseAfter) {
        return withSpec(archive, archive.getSpec().withEraseAfter(eraseAfter));
    }

    public static TenantArchive withHolds(TenantArchive archive, List<Hold> holds) {
        return withSpec(archive, archive.getSpec().withHolds(Optionals.nullIfEmpty(holds)));
    }

    public static TenantArchive withErasure(TenantArchive archive, Erasure erasure) {
        return withSpec(archive, archive.getSpec().withErasure(erasure));
    }

    /** Seals an archive that its Cluster never went on with. */
    public static TenantArchive unused(TenantArchive archive, @Nullable String keepBackupsFor, Instant now) {
        return sealed(
                archive,
                SealBuilder.builder()
                        .basis(Seal.Basis.UNUSED)
                        .sealedAt(Times.stamp(now))
                        .clearedUIDs(List.of())
                        .keepBackupsFor(keepBackupsFor)
                        .build(),
                null);
    }
}
