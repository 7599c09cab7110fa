package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Defaults;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Jobs that run a fixed shell script once, with the image, node placement and user of a database's instances. */
public final class ScriptJobs {
    private static final String HOME = "/var/lib/postgresql/";

    private ScriptJobs() {}

    /** Users' text reaches the script only as arguments and variables. */
    static ContainerBuilder container(
            String name,
            Cluster cluster,
            String image,
            String script,
            List<String> arguments,
            Map<String, String> variables) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                .withCommand("/bin/sh", "-c", literal(script), name)
                .withArgs(arguments.stream().map(ScriptJobs::literal).toList())
                .addAllToEnv(new TreeMap<>(variables)
                        .entrySet().stream()
                                .map(variable -> new EnvVar(variable.getKey(), literal(variable.getValue()), null))
                                .toList())
                .withResources(Defaults.resources(null, Defaults.POOLER))
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(userOf(cluster))
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext();
    }

    static Job of(ObjectMeta metadata, Cluster cluster, Container container) {
        Affinity affinity = requireNonNullElseGet(cluster.getSpec().getAffinity(), Affinity::new);
        JsonNode pullSecrets = Json.tree(cluster.getSpec()).path("imagePullSecrets");
        return new JobBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withBackoffLimit(0)
                .withNewTemplate()
                .withNewSpec()
                .withRestartPolicy("Never")
                .withTerminationGracePeriodSeconds(1L)
                .withAutomountServiceAccountToken(false)
                .withImagePullSecrets(Json.each(pullSecrets.valueStream().toList(), LocalObjectReference.class))
                .withNodeSelector(affinity.getNodeSelector())
                .withTolerations(affinity.getTolerations())
                .withContainers(container)
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    /** A Job with one instance's claims mounted, and PGDATA set to the data directory. */
    static Job onVolumes(
            String name,
            String purpose,
            Cluster cluster,
            String image,
            String script,
            List<PersistentVolumeClaim> claims,
            boolean readOnly) {
        Map<String, String> labels = new TreeMap<>(cluster.getMetadata().getLabels());
        labels.keySet().retainAll(List.of(MetadataKeys.TENANT, MetadataKeys.MANAGED_BY, MetadataKeys.DRILL_UID));
        ObjectMeta metadata = new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(cluster.getMetadata().getNamespace())
                .withLabels(labels)
                .addToAnnotations(MetadataKeys.PURPOSE, purpose)
                .build();
        ContainerBuilder container =
                container(purpose, cluster, image, script, List.of(), Map.of("PGDATA", HOME + "data/pgdata"));
        List<Volume> volumes = new ArrayList<>();
        for (PersistentVolumeClaim claim : claims) {
            String volume = "volume-" + volumes.size();
            volumes.add(new VolumeBuilder()
                    .withName(volume)
                    .withNewPersistentVolumeClaim(claim.getMetadata().getName(), false)
                    .build());
            container
                    .addNewVolumeMount()
                    .withName(volume)
                    .withMountPath(HOME + folderOf(claim))
                    .withReadOnly(readOnly)
                    .endVolumeMount();
        }
        Job job = of(metadata, cluster, container.build());
        var pod = job.getSpec().getTemplate();
        pod.getSpec().setVolumes(volumes);
        // The inherited labels and annotations may be needed to pass admission, or to keep a mesh's sidecar out.
        pod.setMetadata(Json.as(Json.tree(cluster.getSpec().getInheritedMetadata()), ObjectMeta.class));
        if (cluster.getMetadata().getUid() != null) {
            job.addOwnerReference(cluster);
        }
        return job;
    }

    /** Uses CloudNativePG's mount paths, because the data directory has symlinks to the other volumes. */
    private static String folderOf(PersistentVolumeClaim claim) {
        String tablespace = MetadataKeys.label(claim, Cnpg.TABLESPACE);
        if (tablespace != null) {
            return "tablespaces/" + tablespace;
        }
        return "PG_WAL".equals(MetadataKeys.label(claim, Cnpg.PVC_ROLE)) ? "wal" : "data";
    }

    /** Null for the default UID, which the image sets itself and which OpenShift must be free to replace. */
    private static @Nullable Long userOf(Cluster cluster) {
        JsonNode user = RestoreRequirements.of(cluster.getSpec()).get("postgresUID");
        return user.isNumber() ? user.asLong() : null;
    }

    /** The running image has PostgreSQL's programs in the right version, and is on the nodes already. */
    public static String imageOf(Cluster running) {
        return requireNonNullElse(
                running.getStatus().getImage(), running.getSpec().getImageName());
    }

    /** The kubelet expands $(NAME) and $$ in commands and variables. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }
}
