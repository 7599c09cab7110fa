package com.example.tenant.model;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.fasterxml.jackson.databind.JsonNode;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A VolumeSnapshot of a database, with the content that holds its bytes once it is bound. */
public record SnapshotFacts(
        Ref ref,
        @Nullable String sourceClaim,
        boolean ready,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Content content) {
    public record Content(
            Ref ref,
            boolean retained,
            String handle,
            String driver,
            @Nullable String className,
            @Nullable Long restoreSize) {}

    public static SnapshotFacts of(VolumeSnapshot snapshot, @Nullable VolumeSnapshotContent bound) {
        Content content = null;
        if (bound != null && bound.getStatus() != null && bound.getStatus().getSnapshotHandle() != null) {
            var spec = bound.getSpec();
            content = new Content(
                    Ref.of(bound),
                    "Retain".equals(spec.getDeletionPolicy()),
                    bound.getStatus().getSnapshotHandle(),
                    spec.getDriver(),
                    spec.getVolumeSnapshotClassName(),
                    bound.getStatus().getRestoreSize());
        }
        return new SnapshotFacts(
                Ref.of(snapshot),
                Json.tree(snapshot.getSpec())
                        .at("/source/persistentVolumeClaimName")
                        .textValue(),
                snapshot.getStatus() != null
                        && Optionals.isTrue(snapshot.getStatus().getReadyToUse()),
                ofCnpg(snapshot.getMetadata().getLabels()),
                ofCnpg(snapshot.getMetadata().getAnnotations()),
                content);
    }

    private static Map<String, String> ofCnpg(@Nullable Map<String, String> marks) {
        Map<String, String> kept = new TreeMap<>(Optionals.orEmpty(marks));
        kept.keySet().removeIf(key -> !key.startsWith("cnpg.io/"));
        return kept;
    }

    public @Nullable String clusterUid() {
        try {
            return Json.read(annotations.getOrDefault(Cnpg.CLUSTER_MANIFEST, "{}"), JsonNode.class)
                    .at("/metadata/uid")
                    .textValue();
        } catch (UncheckedIOException garbled) {
            return null;
        }
    }

    public boolean usable() {
        return ready && content != null && !ref.deleting() && !content.ref().deleting();
    }

    /** What a restore needs once this object is gone. The Cluster's manifest is large, and a restore does not read it. */
    public Seal.Snapshot record() {
        Content bytes = requireNonNull(content);
        Map<String, String> needed = new TreeMap<>(annotations);
        needed.remove(Cnpg.CLUSTER_MANIFEST);
        return new Seal.Snapshot(
                ref.name(), bytes.handle(), bytes.driver(), bytes.className(), bytes.restoreSize(), labels, needed);
    }
}
