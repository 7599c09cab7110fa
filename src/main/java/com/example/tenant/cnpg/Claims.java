package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.RetainedVolumeBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts a PersistentVolumeClaim to an archive's entry for its volume, and back. */
public final class Claims {
    private static final int MAX_MARKS = 64;
    private static final int MAX_LENGTH = 253;
    /** Annotations that describe one binding. They would mislead Kubernetes and the operator about the next. */
    private static final Pattern BINDING_ANNOTATIONS =
            Pattern.compile("([a-z.]+[.])?kubernetes[.]io/.*|" + Pattern.quote(MetadataKeys.PREFIX) + ".*");

    private Claims() {}

    static RetainedVolume entry(PersistentVolumeClaim claim, PersistentVolume volume) {
        boolean database = MetadataKeys.label(claim, Cnpg.CLUSTER) != null;
        // Only CNPG's own keys are kept for a database: its Cluster sets the other labels and annotations again.
        Predicate<String> ofCnpg = key -> key.startsWith("cnpg.io/");
        Predicate<String> notOfBinding = BINDING_ANNOTATIONS.asMatchPredicate().negate();
        PersistentVolumeClaimSpec spec = claim.getSpec();
        RetainedVolume.Use use = !database
                ? RetainedVolume.Use.APPLICATION
                : "replica".equals(MetadataKeys.label(claim, Cnpg.INSTANCE_ROLE))
                        ? RetainedVolume.Use.STANDBY
                        : RetainedVolume.Use.DATABASE;
        return RetainedVolumeBuilder.builder()
                .name(volume.getMetadata().getName())
                .uid(volume.getMetadata().getUid())
                .use(use)
                .reclaimPolicy(VolumeMarks.originalReclaimPolicy(volume))
                .size(volume.getSpec().getCapacity().get("storage"))
                .claim(new RetainedVolume.Claim(
                        claim.getMetadata().getName(),
                        claim.getMetadata().getUid(),
                        marks(claim.getMetadata().getLabels(), database ? ofCnpg : key -> true),
                        marks(claim.getMetadata().getAnnotations(), database ? ofCnpg : notOfBinding),
                        Optionals.nullIfEmpty(spec.getAccessModes()),
                        spec.getStorageClassName(),
                        spec.getVolumeMode(),
                        spec.getResources() == null
                                ? null
                                : spec.getResources().getRequests().get("storage")))
                .state(RetainedVolume.State.RETAINED)
                .build();
    }

    /** The wanted labels or annotations, as many as fit in an archive. */
    private static @Nullable Map<String, String> marks(Map<String, String> all, Predicate<String> wanted) {
        Map<String, String> kept = new TreeMap<>();
        new TreeMap<>(all).forEach((key, value) -> {
            if (kept.size() < MAX_MARKS && wanted.test(key) && value.length() <= MAX_LENGTH) {
                kept.put(key, value);
            }
        });
        return kept.isEmpty() ? null : kept;
    }

    /** Rebuilds the claim as it was, with its volumeName set to the retained volume. */
    public static PersistentVolumeClaim of(RetainedVolume volume, String namespace) {
        RetainedVolume.Claim was = volume.claim();
        return new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(was.name())
                .withNamespace(namespace)
                .addToLabels(Optionals.orEmpty(was.labels()))
                .addToAnnotations(Optionals.orEmpty(was.annotations()))
                .endMetadata()
                .withNewSpec()
                .withVolumeName(volume.name())
                .withAccessModes(Optionals.orEmpty(was.accessModes()))
                // Without a storageClassName the claim would get the default class.
                .withStorageClassName(requireNonNullElse(was.storageClassName(), ""))
                .withVolumeMode(was.volumeMode())
                .withNewResources()
                .addToRequests("storage", was.size())
                .endResources()
                .endSpec()
                .build();
    }

    /** The same, marked as borrowed from the archive. */
    public static PersistentVolumeClaim of(RetainedVolume volume, String archive, String namespace) {
        PersistentVolumeClaim claim = of(volume, namespace);
        claim.getMetadata().getAnnotations().put(MetadataKeys.RESTORED_FROM, archive);
        return claim;
    }

    /** Rebuilds the claim as a new Cluster's primary, with the serial number that it had. */
    public static PersistentVolumeClaim ofPrimary(
            RetainedVolume volume, TenantArchive archive, String namespace, String cluster) {
        String formerCluster = archive.getSpec().clusterName();
        String serial = volume.claim().name().substring(formerCluster.length()).split("-", -1)[1];
        return asPrimary(of(volume, archive.name(), namespace), formerCluster, cluster, serial);
    }

    /** Gives the claim the name and metadata by which CNPG recognises it as that instance's, and returns it. */
    public static PersistentVolumeClaim asPrimary(
            PersistentVolumeClaim claim, String formerCluster, String cluster, String serial) {
        ObjectMeta metadata = claim.getMetadata();
        String instance = cluster + "-" + serial;
        metadata.setName(
                instance + metadata.getName().substring(formerCluster.length()).replaceFirst("^-[0-9]+", ""));
        metadata.getLabels().put(Cnpg.CLUSTER, cluster);
        metadata.getLabels().put(Cnpg.INSTANCE_NAME, instance);
        metadata.getLabels().put(Cnpg.INSTANCE_ROLE, Cnpg.PRIMARY);
        metadata.getAnnotations().put(Cnpg.NODE_SERIAL, serial);
        return claim;
    }

    /** Whether CNPG could give that name to a claim of the Cluster. Its bootstrap would overwrite such a claim. */
    public static boolean isNamedFor(String claim, String cluster) {
        return claim.matches(Pattern.quote(cluster) + "-[0-9]+(-wal|-tbs-.+)?");
    }
}
