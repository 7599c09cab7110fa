package com.example.tenant.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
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
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes to TenantArchives. Each gives a copy whose phase follows from its spec. */
public final class Archives {
    private Archives() {}

    public static TenantArchive of(ObjectMeta metadata, ArchiveSpec spec) {
        var archive = new TenantArchive();
        archive.setMetadata(metadata);
        archive.setSpec(spec);
        archive.setStatus(new TenantArchive.State(spec.phase()));
        return archive;
    }

    /** Its status, also where it was applied without one. */
    public static TenantArchive.State state(TenantArchive archive) {
        return requireNonNullElse(
                archive.getStatus(), new TenantArchive.State(archive.getSpec().phase()));
    }

    /** Keeps its metadata and the rest of its status. */
    public static TenantArchive withSpec(TenantArchive archive, ArchiveSpec spec) {
        TenantArchive.State was = state(archive);
        return of(
                archive.getMetadata(),
                spec,
                was.inspection(),
                was.expiry(),
                was.holds(),
                was.walExpiredBefore(),
                was.verification());
    }

    private static TenantArchive of(
            ObjectMeta metadata,
            ArchiveSpec spec,
            @Nullable Inspection inspection,
            @Nullable Expiry expiry,
            @Nullable List<Hold.Period> holds,
            @Nullable String walExpiredBefore,
            @Nullable Verification verification) {
        TenantArchive archive = of(metadata, spec);
        archive.setStatus(new TenantArchive.State(
                spec.phase(),
                inspection,
                expiry,
                holds,
                walExpiredBefore,
                verification,
                verification == null ? null : List.of(verification.condition())));
        return archive;
    }

    /** {@code answersRequest} takes the annotation off that asked for it. */
    public static TenantArchive inspected(
            TenantArchive archive, @Nullable Inspection inspection, boolean answersRequest) {
        TenantArchive.State was = state(archive);
        TenantArchive changed = of(
                archive.getMetadata(),
                archive.getSpec(),
                inspection,
                was.expiry(),
                was.holds(),
                was.walExpiredBefore(),
                was.verification());
        return answersRequest ? without(changed, MetadataKeys.INSPECT) : changed;
    }

    public static TenantArchive without(TenantArchive archive, String annotation) {
        TenantArchive changed = withSpec(archive, archive.getSpec());
        changed.setMetadata(archive.getMetadata().toBuilder()
                .removeFromAnnotations(annotation)
                .build());
        return changed;
    }

    public static TenantArchive withExpiry(TenantArchive archive, @Nullable Expiry expiry) {
        TenantArchive.State was = state(archive);
        return of(
                archive.getMetadata(),
                archive.getSpec(),
                was.inspection(),
                expiry,
                was.holds(),
                was.walExpiredBefore(),
                was.verification());
    }

    static TenantArchive withHoldHistory(TenantArchive archive, List<Hold.Period> holds) {
        TenantArchive.State was = state(archive);
        return of(
                archive.getMetadata(),
                archive.getSpec(),
                was.inspection(),
                was.expiry(),
                Optionals.nullIfEmpty(holds),
                was.walExpiredBefore(),
                was.verification());
    }

    public static TenantArchive withWalExpiredBefore(TenantArchive archive, String segment) {
        TenantArchive.State was = state(archive);
        return of(
                archive.getMetadata(),
                archive.getSpec(),
                was.inspection(),
                was.expiry(),
                was.holds(),
                segment,
                was.verification());
    }

    /** Under a new rule the seal gives the date. Under the same, a date that a person has changed meanwhile stays.
     * The seal names the Cluster too, in case the operator was stopped before it had recorded that. */
    public static TenantArchive sealed(TenantArchive archive, Seal seal, @Nullable String clusterUid) {
        ArchiveSpec was = archive.getSpec();
        String eraseAfter = was.eraseAfter();
        if (!Objects.equals(
                seal.keepBackupsFor(), was.seal() == null ? null : was.seal().keepBackupsFor())) {
            eraseAfter = dateOf(seal);
        }
        return withFate(archive, clusterUid, seal, was.lostAt(), eraseAfter, was.holds(), was.erasure());
    }

    /** The date that the seal's rule gives, if any. */
    public static @Nullable String dateOf(Seal seal) {
        return Optional.ofNullable(Times.instant(seal.sealedAt()))
                .map(time -> Times.after(time, seal.keepBackupsFor()))
                .map(Times::stamp)
                .orElse(null);
    }

    /** Its date goes with its seal. */
    public static TenantArchive reopened(TenantArchive archive) {
        ArchiveSpec was = archive.getSpec();
        return withFate(archive, was.clusterUID(), null, was.lostAt(), null, was.holds(), was.erasure());
    }

    public static TenantArchive lost(TenantArchive archive, Instant now) {
        ArchiveSpec was = archive.getSpec();
        return withFate(
                archive, was.clusterUID(), was.seal(), Times.stamp(now), was.eraseAfter(), was.holds(), was.erasure());
    }

    public static TenantArchive ofCluster(TenantArchive archive, String clusterUid) {
        ArchiveSpec was = archive.getSpec();
        return withFate(archive, clusterUid, was.seal(), was.lostAt(), was.eraseAfter(), was.holds(), was.erasure());
    }

    public static TenantArchive beginningAt(TenantArchive archive, Instant start) {
        return withSpec(
                archive, Json.as(Json.tree(archive.getSpec()).put("createdAt", Times.stamp(start)), ArchiveSpec.class));
    }

    public static TenantArchive withVerification(TenantArchive archive, @Nullable Verification verification) {
        TenantArchive.State was = state(archive);
        return of(
                archive.getMetadata(),
                archive.getSpec(),
                was.inspection(),
                was.expiry(),
                was.holds(),
                was.walExpiredBefore(),
                verification);
    }

    public static TenantArchive withRetained(TenantArchive archive, RetainedData retained) {
        ArchiveSpec was = archive.getSpec();
        return withFate(
                archive,
                was.clusterUID(),
                was.seal(),
                was.lostAt(),
                was.eraseAfter(),
                was.holds(),
                was.erasure(),
                retained);
    }

    public static TenantArchive withDate(TenantArchive archive, @Nullable String eraseAfter) {
        ArchiveSpec was = archive.getSpec();
        return withFate(archive, was.clusterUID(), was.seal(), was.lostAt(), eraseAfter, was.holds(), was.erasure());
    }

    public static TenantArchive withHolds(TenantArchive archive, List<Hold> holds) {
        ArchiveSpec was = archive.getSpec();
        return withFate(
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
        return withFate(archive, was.clusterUID(), was.seal(), was.lostAt(), was.eraseAfter(), was.holds(), erasure);
    }

    private static TenantArchive withFate(
            TenantArchive archive,
            @Nullable String clusterUid,
            @Nullable Seal seal,
            @Nullable String lostAt,
            @Nullable String eraseAfter,
            @Nullable List<Hold> holds,
            @Nullable Erasure erasure) {
        return withFate(
                archive,
                clusterUid,
                seal,
                lostAt,
                eraseAfter,
                holds,
                erasure,
                archive.getSpec().retained());
    }

    private static TenantArchive withFate(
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
                        retained));
    }
}
