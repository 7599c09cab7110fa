package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A VolumeSnapshot of a database, with its VolumeSnapshotContent once it is bound. */
public record SnapshotFacts(
        ObjectRef ref,
        @Nullable String sourceClaim,
        boolean ready,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Content content) {
    public record Content(
            ObjectRef ref,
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
                    ObjectRef.of(bound),
                    "Retain".equals(spec.getDeletionPolicy()),
                    bound.getStatus().getSnapshotHandle(),
                    spec.getDriver(),
                    spec.getVolumeSnapshotClassName(),
                    bound.getStatus().getRestoreSize());
        }
        return new SnapshotFacts(
                ObjectRef.of(snapshot),
                snapshot.getSpec() == null || snapshot.getSpec().getSource() == null
                        ? null
                        : snapshot.getSpec().getSource().getPersistentVolumeClaimName(),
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
        return clusterManifest().at("/metadata/uid").textValue();
    }

    /** How many volumes the instance had, each of which needs a snapshot. */
    int volumes() {
        JsonNode spec = clusterManifest().path("spec");
        return 1
                + (spec.has(ExtraVolumes.WAL) ? 1 : 0)
                + spec.path(ExtraVolumes.TABLESPACES).size();
    }

    private JsonNode clusterManifest() {
        return Json.readLenient(annotations.get(Cnpg.CLUSTER_MANIFEST), JsonNode.class)
                .orElseGet(Json::object);
    }

    /** Which of {@link ExtraVolumes} a snapshot with this metadata was taken of. Empty for the data volume. */
    public static Optional<String> extraVolume(Map<String, String> labels, Map<String, String> annotations) {
        Map<String, String> marks = new TreeMap<>(labels);
        marks.putAll(annotations);
        return "PG_WAL".equals(marks.get(Cnpg.PVC_ROLE))
                ? Optional.of(ExtraVolumes.WAL)
                : Optional.ofNullable(marks.get(Cnpg.TABLESPACE)).map(ExtraVolumes::tablespace);
    }

    public boolean usable() {
        return ready && content != null && !ref.deleting() && !content.ref().deleting();
    }

    /** What a restore needs once the VolumeSnapshot is deleted. The Cluster's manifest is large and not needed. */
    public Seal.Snapshot record() {
        Content bytes = requireNonNull(content);
        Map<String, String> needed = new TreeMap<>(annotations);
        needed.remove(Cnpg.CLUSTER_MANIFEST);
        return new Seal.Snapshot(
                ref.name(), bytes.handle(), bytes.driver(), bytes.className(), bytes.restoreSize(), labels, needed);
    }
}
