package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.settings.MetadataKeys;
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

/** From a claim to an archive's entry for its volume, and back. */
public final class Claims {
    private static final int MAX_MARKS = 64;
    private static final int MAX_LENGTH = 253;
    /** What Kubernetes and the operator note of one binding. It would mislead them about the next. */
    private static final Pattern OF_THE_BINDING =
            Pattern.compile("([a-z.]+[.])?kubernetes[.]io/.*|" + Pattern.quote(MetadataKeys.PREFIX) + ".*");

    private Claims() {}

    static RetainedVolume entry(PersistentVolumeClaim claim, PersistentVolume volume) {
        boolean database = MetadataKeys.label(claim, Cnpg.CLUSTER) != null;
        // A Cluster gives its claims the rest anew.
        Predicate<String> ofCnpg = key -> key.startsWith("cnpg.io/");
        PersistentVolumeClaimSpec spec = claim.getSpec();
        RetainedVolume.Use use = !database
                ? RetainedVolume.Use.APPLICATION
                : "replica".equals(MetadataKeys.label(claim, Cnpg.INSTANCE_ROLE))
                        ? RetainedVolume.Use.STANDBY
                        : RetainedVolume.Use.DATABASE;
        return new RetainedVolume(
                volume.getMetadata().getName(),
                volume.getMetadata().getUid(),
                use,
                VolumeMarks.ownPolicy(volume),
                volume.getSpec().getCapacity().get("storage"),
                new RetainedVolume.Claim(
                        claim.getMetadata().getName(),
                        claim.getMetadata().getUid(),
                        marks(claim.getMetadata().getLabels(), database ? ofCnpg : key -> true),
                        marks(
                                claim.getMetadata().getAnnotations(),
                                database
                                        ? ofCnpg
                                        : OF_THE_BINDING.asMatchPredicate().negate()),
                        Optionals.nullIfEmpty(spec.getAccessModes()),
                        spec.getStorageClassName(),
                        spec.getVolumeMode(),
                        spec.getResources() == null
                                ? null
                                : spec.getResources().getRequests().get("storage")),
                null,
                RetainedVolume.State.RETAINED,
                null,
                null,
                null);
    }

    /** As many as an archive has room for. */
    private static @Nullable Map<String, String> marks(Map<String, String> all, Predicate<String> wanted) {
        Map<String, String> kept = new TreeMap<>();
        new TreeMap<>(all)
                .entrySet().stream()
                        .filter(mark ->
                                wanted.test(mark.getKey()) && mark.getValue().length() <= MAX_LENGTH)
                        .limit(MAX_MARKS)
                        .forEach(mark -> kept.put(mark.getKey(), mark.getValue()));
        return kept.isEmpty() ? null : kept;
    }

    /** The claim as it was, for that very volume. */
    public static PersistentVolumeClaim of(RetainedVolume volume, String archive, String namespace) {
        RetainedVolume.Claim was = volume.claim();
        return new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(was.name())
                .withNamespace(namespace)
                .addToLabels(Optionals.orEmpty(was.labels()))
                .addToAnnotations(Optionals.orEmpty(was.annotations()))
                .addToAnnotations(MetadataKeys.RESTORED_FROM, archive)
                .endMetadata()
                .withNewSpec()
                .withVolumeName(volume.name())
                .withAccessModes(Optionals.orEmpty(was.accessModes()))
                // Without one it would get the default class.
                .withStorageClassName(requireNonNullElse(was.storageClassName(), ""))
                .withVolumeMode(was.volumeMode())
                .withNewResources()
                .addToRequests("storage", was.size())
                .endResources()
                .endSpec()
                .build();
    }

    /** With the name and the marks by which CloudNativePG knows it for the primary's of a new Cluster. */
    public static PersistentVolumeClaim ofPrimary(
            RetainedVolume volume, TenantArchive archive, String namespace, String cluster) {
        PersistentVolumeClaim claim = of(volume, archive.getMetadata().getName(), namespace);
        ObjectMeta metadata = claim.getMetadata();
        String ending =
                metadata.getName().substring(archive.getSpec().clusterName().length());
        String serial = ending.split("-", -1)[1];
        metadata.setName(cluster + ending);
        metadata.getLabels()
                .putAll(Map.of(
                        Cnpg.CLUSTER,
                        cluster,
                        Cnpg.INSTANCE_NAME,
                        cluster + "-" + serial,
                        Cnpg.INSTANCE_ROLE,
                        Cnpg.PRIMARY));
        metadata.getAnnotations().put(Cnpg.NODE_SERIAL, serial);
        return claim;
    }

    /** Whether CloudNativePG could give that name to a claim of the Cluster. It bootstraps over one that it finds there. */
    public static boolean isNamedFor(String claim, String cluster) {
        return claim.matches(Pattern.quote(cluster) + "-[0-9]+(-wal|-tbs-.+)?");
    }
}
