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
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.settings.MetadataKeys;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes to TenantArchives. Each method returns a copy whose phase is derived from its spec. */
public final class Archives {
    private Archives() {}

    public static TenantArchive of(ObjectMeta metadata, ArchiveSpec spec) {
        var archive = new TenantArchive();
        archive.setMetadata(metadata);
        archive.setSpec(spec);
        archive.setStatus(new TenantArchive.State(spec.phase()));
        return archive;
    }

    /** The archive's status, or a default if the archive was applied without one. */
    public static TenantArchive.State state(TenantArchive archive) {
        return requireNonNullElse(
                archive.getStatus(), new TenantArchive.State(archive.getSpec().phase()));
    }

    /** Keeps the metadata, and all of the status except the phase. */
    public static TenantArchive withSpec(TenantArchive archive, ArchiveSpec spec) {
        return copy(archive, spec, draft -> {});
    }

    /** A mutable copy of a status. */
    private static final class Draft {
        @Nullable
        Inspection inspection;

        @Nullable
        Expiry expiry;

        @Nullable
        List<Hold.Period> holds;

        @Nullable
        String walExpiredBefore;

        @Nullable
        Verification verification;

        @Nullable
        List<AuditEntry> audit;

        Draft(TenantArchive.State was) {
            inspection = was.inspection();
            expiry = was.expiry();
            holds = was.holds();
            walExpiredBefore = was.walExpiredBefore();
            verification = was.verification();
            audit = was.audit();
        }
    }

    private static TenantArchive copy(TenantArchive archive, ArchiveSpec spec, Consumer<Draft> change) {
        var draft = new Draft(state(archive));
        change.accept(draft);
        TenantArchive changed = of(archive.getMetadata(), spec);
        changed.setStatus(new TenantArchive.State(
                spec.phase(),
                draft.inspection,
                draft.expiry,
                draft.holds,
                draft.walExpiredBefore,
                draft.verification,
                draft.verification == null ? null : List.of(draft.verification.condition()),
                draft.audit));
        return changed;
    }

    /** {@code answersRequest} removes the annotation that requested the inspection. */
    public static TenantArchive inspected(
            TenantArchive archive, @Nullable Inspection inspection, boolean answersRequest) {
        TenantArchive changed = copy(archive, archive.getSpec(), draft -> draft.inspection = inspection);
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
        return copy(archive, archive.getSpec(), draft -> draft.expiry = expiry);
    }

    static TenantArchive withHoldHistory(TenantArchive archive, List<Hold.Period> holds) {
        return copy(archive, archive.getSpec(), draft -> draft.holds = Optionals.nullIfEmpty(holds));
    }

    public static TenantArchive withWalExpiredBefore(TenantArchive archive, String segment) {
        return copy(archive, archive.getSpec(), draft -> draft.walExpiredBefore = segment);
    }

    static TenantArchive withAudit(TenantArchive archive, List<AuditEntry> entries) {
        return copy(archive, archive.getSpec(), draft -> draft.audit = entries);
    }

    static TenantArchive withInstallation(TenantArchive archive, String installation) {
        return withSpec(
                archive, Json.as(Json.tree(archive.getSpec()).put("installation", installation), ArchiveSpec.class));
    }

    /** Drops the Tenant's spec, which names its admins. Keeps only restoreFrom, so that it is not applied again. */
    public static TenantArchive withoutTenantSpec(TenantArchive archive) {
        ObjectNode spec = Json.tree(archive.getSpec());
        ObjectNode rest = spec.putObject("tenantSpec");
        for (JsonNode environment : Json.tree(archive.getSpec().tenantSpec()).path("environments")) {
            JsonNode request = environment.at("/postgres/restoreFrom");
            if (request.isObject()
                    && environment
                            .path("name")
                            .asText()
                            .equals(archive.getSpec().environment())) {
                rest.putArray("environments")
                        .addObject()
                        .put("name", archive.getSpec().environment())
                        .putObject("postgres")
                        .set("restoreFrom", request);
            }
        }
        return withoutAnnotation(
                withSpec(archive, Json.as(spec, ArchiveSpec.class)),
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
        return withLifecycleFields(archive, clusterUid, seal, was.lostAt(), eraseAfter, was.holds(), was.erasure());
    }

    /** The seal's time plus its keepBackupsFor, if it has both. */
    public static @Nullable String eraseAfterOf(Seal seal) {
        return Optional.ofNullable(Times.instant(seal.sealedAt()))
                .map(time -> Times.after(time, seal.keepBackupsFor()))
                .map(Times::stamp)
                .orElse(null);
    }

    /** Unsealing also clears eraseAfter. */
    public static TenantArchive unsealed(TenantArchive archive) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(archive, was.clusterUID(), null, was.lostAt(), null, was.holds(), was.erasure());
    }

    public static TenantArchive lost(TenantArchive archive, Instant now) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive, was.clusterUID(), was.seal(), Times.stamp(now), was.eraseAfter(), was.holds(), was.erasure());
    }

    public static TenantArchive withClusterUid(TenantArchive archive, String clusterUid) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive, clusterUid, was.seal(), was.lostAt(), was.eraseAfter(), was.holds(), was.erasure());
    }

    public static TenantArchive withCreatedAt(TenantArchive archive, Instant start) {
        return withSpec(
                archive, Json.as(Json.tree(archive.getSpec()).put("createdAt", Times.stamp(start)), ArchiveSpec.class));
    }

    public static TenantArchive withVerification(TenantArchive archive, @Nullable Verification verification) {
        return copy(archive, archive.getSpec(), draft -> draft.verification = verification);
    }

    public static TenantArchive withRetained(TenantArchive archive, RetainedData retained) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive,
                was.clusterUID(),
                was.seal(),
                was.lostAt(),
                was.eraseAfter(),
                was.holds(),
                was.erasure(),
                retained);
    }

    public static TenantArchive withEraseAfter(TenantArchive archive, @Nullable String eraseAfter) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive, was.clusterUID(), was.seal(), was.lostAt(), eraseAfter, was.holds(), was.erasure());
    }

    public static TenantArchive withHolds(TenantArchive archive, List<Hold> holds) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive,
                was.clusterUID(),
                was.seal(),
                was.lostAt(),
                was.eraseAfter(),
                Optionals.nullIfEmpty(holds),
                was.erasure());
    }

    public static TenantArchive withErasure(TenantArchive archive, Erasure erasure) {
        ArchiveSpec was = archive.getSpec();
        return withLifecycleFields(
                archive, was.clusterUID(), was.seal(), was.lostAt(), was.eraseAfter(), was.holds(), erasure);
    }

    private static TenantArchive withLifecycleFields(
            TenantArchive archive,
            @Nullable String clusterUid,
            @Nullable Seal seal,
            @Nullable String lostAt,
            @Nullable String eraseAfter,
            @Nullable List<Hold> holds,
            @Nullable Erasure erasure) {
        return withLifecycleFields(
                archive,
                clusterUid,
                seal,
                lostAt,
                eraseAfter,
                holds,
                erasure,
                archive.getSpec().retained());
    }

    private static TenantArchive withLifecycleFields(
            TenantArchive archive,
            @Nullable String clusterUid,
            @Nullable Seal seal,
            @Nullable String lostAt,
            @Nullable String eraseAfter,
            @Nullable List<Hold> holds,
            @Nullable Erasure erasure,
            @Nullable RetainedData retained) {
        ArchiveSpec was = archive.getSpec();
        return withSpec(
                archive,
                new ArchiveSpec(
                        was.tenant(),
                        was.environment(),
                        was.life(),
                        was.createdAt(),
                        was.namespace(),
                        was.clusterName(),
                        clusterUid,
                        was.tenantSpec(),
                        was.imageName(),
                        was.storage(),
                        was.databases(),
                        was.method(),
                        was.objectStore(),
                        was.serverName(),
                        was.serviceAccountTemplate(),
                        was.recoveryParameters(),
                        was.restoredFrom(),
                        was.restorableBy(),
                        seal,
                        lostAt,
                        was.independentSnapshots(),
                        was.systemID(),
                        was.inspection(),
                        eraseAfter,
                        holds,
                        erasure,
                        was.expireWAL(),
                        was.clusterOverlay(),
                        was.sidecarEnv(),
                        was.adoption(),
                        retained,
                        was.installation()));
    }
}
