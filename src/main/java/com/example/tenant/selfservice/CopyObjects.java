package com.example.tenant.selfservice;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.FixedParameters;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Overlays;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Bootstrap;
import io.cnpg.postgresql.v1.clusterspec.InheritedMetadata;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Cluster and the Secret of one DatabaseCopy. */
record CopyObjects(DatabaseCopy request) {
    /** Who may log in, where the copy runs, and the label by which Azure gives a pod its identity. */
    private static final List<String> INHERITED_OVERLAY_PATHS = List.of(
            "postgresql.pg_hba",
            "postgresql.pg_ident",
            "postgresql.ldap",
            "podSelectorRefs",
            "affinity.nodeAffinity",
            "inheritedMetadata.labels");

    /** A copy is disposable, so it must not delay a node drain or the deletion of its namespace. */
    private static final Map<String, Object> QUICK_TO_STOP =
            Map.of("enablePDB", false, "smartShutdownTimeout", 1, "stopDelay", 15);

    String uid() {
        return request.uid();
    }

    String namespace() {
        return request.getMetadata().getNamespace();
    }

    String clusterName() {
        return CopyClusters.name(uid());
    }

    String secretName() {
        return request.name() + "-copy";
    }

    @Nullable
    String targetTime() {
        return DatabaseCopy.Spec.of(request).targetTime();
    }

    @Nullable
    Long targetXid() {
        return DatabaseCopy.Spec.of(request).targetXID();
    }

    /** The point in the past that is asked for, for messages. */
    Optional<String> target() {
        return Optional.ofNullable(RestoreFrom.describeTarget(targetTime(), targetXid()));
    }

    Instant expiry(Duration maxAge) {
        return Times.created(request).plus(Collections.min(List.of(ttl().orElse(maxAge), maxAge)));
    }

    Optional<Duration> ttl() {
        return Optional.ofNullable(DatabaseCopy.Spec.of(request).ttl()).map(Times::duration);
    }

    boolean owns(HasMetadata object) {
        return Component.COPY.has(object) && uid().equals(MetadataKeys.label(object, MetadataKeys.COPY_UID));
    }

    Secret secret(EnvironmentId id, ArchiveSpec.Held first, String password) {
        return LoginSecrets.owner(metadata(id, secretName()), clusterName(), first, password);
    }

    /** The copy has no archiver and no replication workers, so it can affect neither the archive nor a publisher. */
    Cluster cluster(DatabaseSettings original, RestoreSource source) {
        ArchiveSpec archive = source.spec();
        ArchiveSpec.Held first = archive.databases().get(0);
        ImmutableSettings immutable = RestoreBootstrap.asArchived(source, first);
        // An earlier major version may not know the parameters of this one.
        Map<String, String> parameters =
                new TreeMap<>(original.image().isLaterThan(immutable.image()) ? Map.of() : original.parameters());
        parameters.keySet().removeAll(FixedParameters.refusedIn(original.parameters()));
        parameters.put(Cnpg.LOGICAL_WORKERS, "0");
        parameters.putAll(Clusters.NO_SCHEDULED_JOBS);
        Cluster cluster = Clusters.server(
                metadata(original.id(), clusterName()),
                immutable,
                RestoreBootstrap.beside(bootstrap(first), source),
                parameters,
                null,
                original.placement());

        ClusterSpec spec = cluster.getSpec();
        spec.setResources(original.resources());
        spec.setInheritedMetadata(new InheritedMetadata());
        spec.getInheritedMetadata().setAdditionalProperty("labels", Map.of(MetadataKeys.COPY_UID, uid()));
        if (archive.objectStore() != null && Stores.isKeyless(archive.objectStore())) {
            // Cloud providers trust a ServiceAccount by its name, so the copy uses the original's.
            spec.setAdditionalProperty("serviceAccountName", archive.clusterName());
        }
        cluster.setSpec(Json.as(Json.merge(spec, QUICK_TO_STOP), ClusterSpec.class));
        return Overlays.mergeInto(
                cluster,
                immutable.overlay().withFieldsFrom(original.overlay().accepted().tree(), INHERITED_OVERLAY_PATHS));
    }

    /** The Job's pod has the copy's label, so that the copies' NetworkPolicy admits it. */
    Job checkJob(EnvironmentId id, Cluster cluster, List<ArchiveSpec.Held> databases) {
        ArchiveSpec.Held first = firstDatabase(cluster);
        List<String> names = Stream.concat(Stream.of(first), databases.stream())
                .map(ArchiveSpec.Held::name)
                .distinct()
                .toList();
        ObjectMeta metadata = metadata(id, clusterName() + "-check");
        Job job = RestoreCheck.of(metadata, cluster, names, true, null, first.owner(), secretName());
        ObjectMeta ofPod = new ObjectMeta();
        ofPod.getLabels().put(MetadataKeys.COPY_UID, uid());
        job.getSpec().getTemplate().setMetadata(ofPod);
        return job;
    }

    /** Removes a restored copy's reference to its source, which may then be moved, replaced or erased. */
    ObjectNode releaseSource(Cluster cluster) {
        return MergePatch.of(cluster, edited -> {
            edited.getSpec().setExternalClusters(null);
            edited.getSpec().setBootstrap(bootstrap(firstDatabase(cluster)));
        });
    }

    static ArchiveSpec.Held firstDatabase(Cluster cluster) {
        Initdb first = BootstrapPlan.firstDatabase(cluster.getSpec());
        return new ArchiveSpec.Held(first.getDatabase(), first.getOwner());
    }

    private Bootstrap bootstrap(ArchiveSpec.Held first) {
        Bootstrap bootstrap = BootstrapPlan.recovery(clusterName(), first);
        bootstrap.getRecovery().setSecret(new LocalObjectReference(secretName()));
        return bootstrap;
    }

    private ObjectMeta metadata(EnvironmentId id, String name) {
        ObjectMeta metadata = id.metadata(name, Component.COPY);
        metadata.getLabels().put(MetadataKeys.COPY_UID, uid());
        return metadata;
    }
}
