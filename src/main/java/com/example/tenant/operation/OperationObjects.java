package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operation acts on, as read for one step. The Cluster, its pods and its volumes come from the API server. The archives come from the cache, since each write of them is conditional.
 *
 * @param cluster null once it has gone
 * @param pods those of the Cluster's instances and of CloudNativePG's Jobs
 * @param claims the Cluster's
 * @param next null until it has been created
 */
@Shell
record OperationObjects(
        Kube kube,
        DatabaseOperation operation,
        @Nullable Cluster cluster,
        List<Pod> pods,
        List<PersistentVolumeClaim> claims,
        @Nullable TenantArchive previous,
        @Nullable TenantArchive next) {
    static OperationObjects read(Kube kube, DatabaseOperation operation) {
        DatabaseOperation.Spec spec = operation.getSpec();
        var ofCluster = new ClusterObjects(kube.live(), spec.namespace(), spec.clusterName());
        Cluster cluster = kube.live()
                .find(Cluster.class, spec.namespace(), spec.clusterName())
                .filter(found -> found.getMetadata().getUid().equals(spec.clusterUID()) && !found.isMarkedForDeletion())
                .orElse(null);
        String next = operation.getStatus().to();
        return new OperationObjects(
                kube,
                operation,
                cluster,
                serverPods(ofCluster),
                operation.type().switchesVolumes() ? ofCluster.list(PersistentVolumeClaim.class) : List.of(),
                kube.caches().get(TenantArchive.class, spec.from()),
                next == null ? null : kube.caches().get(TenantArchive.class, next));
    }

    /** Leaves out the pooler's, which have the Cluster's label too. */
    static List<Pod> serverPods(ClusterObjects ofCluster) {
        return ofCluster.list(Pod.class).stream()
                .filter(pod -> InstanceFacts.of(pod).isPresent() || MetadataKeys.label(pod, Cnpg.JOB_ROLE) != null)
                .toList();
    }

    DatabaseOperation.Spec spec() {
        return operation.getSpec();
    }

    DatabaseOperation.State state() {
        return operation.getStatus();
    }

    DatabaseOperation.Plan plan() {
        return requireNonNull(state().plan());
    }

    Cluster requireCluster() {
        return requireNonNull(cluster);
    }

    TenantArchive from() {
        return require(previous, spec().from());
    }

    TenantArchive to() {
        return require(next, state().to());
    }

    private TenantArchive require(@Nullable TenantArchive archive, @Nullable String name) {
        if (archive == null) {
            throw new Problem(
                    Reason.ARCHIVE_MISSING, "it cannot go on without the archive " + name + "; import that again");
        }
        return archive;
    }

    Optional<Scratch> scratch() {
        return Optional.ofNullable(state().scratchNamespace()).map(name -> new Scratch(name, operation));
    }

    /** What CloudNativePG has made for the prepared copy. Empty unless the scratch namespace is this operation's. */
    Optional<ClusterObjects> ofCopy() {
        return scratch()
                .filter(scratch -> kube.caches()
                        .find(Namespace.class, scratch.namespace())
                        .filter(scratch::owns)
                        .isPresent())
                .map(scratch -> new ClusterObjects(kube.live(), scratch.namespace(), spec().clusterName()));
    }

    Optional<Cluster> copy() {
        return ofCopy().flatMap(objects -> kube.caches().find(Cluster.class, objects.namespace(), objects.cluster()));
    }

    Optional<Pooler> pooler() {
        return kube.caches().find(Pooler.class, spec().namespace(), Names.pooler(spec().clusterName()));
    }

    /** CloudNativePG applies each of these once, and so not to other data. */
    List<HasMetadata> appliedChildren() {
        return Stream.of(Subscription.class, Publication.class, Database.class, DatabaseRole.class)
                .<HasMetadata>flatMap(type -> kube.caches().in(type, spec().namespace()).stream())
                .filter(child -> Component.DATABASE.has(child) && !child.isMarkedForDeletion())
                .toList();
    }

    List<PersistentVolumeClaim> primaryClaims() {
        ClusterFacts facts = ClusterFacts.of(requireCluster());
        return ClusterObjects.of(kube.live(), facts).list(PersistentVolumeClaim.class).stream()
                .filter(claim -> facts.isPrimaryClaim(claim.getMetadata().getName()))
                .toList();
    }

    DatabaseOperation record(DatabaseOperation.State changed) {
        return record(kube, operation, changed);
    }

    static DatabaseOperation record(Kube kube, DatabaseOperation operation, DatabaseOperation.State changed) {
        return kube.writer().change(operation, operation.with(changed));
    }
}
