package com.example.tenant.app;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.database.WalSwitch;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.CrdSummary;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Gate;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.tenancy.CnpgLocator;
import com.example.tenant.util.Problem;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which objects to reconcile after a change in the caches. */
record ChangeRouter(
        Caches caches,
        SharedObjects shared,
        Consumer<String> wakeTenant,
        ReconcileTrigger<RestoreDrill> drills,
        ReconcileTrigger<TenantArchive> archives,
        ReconcileTrigger<PostgresClass> classes,
        Consumer<String> wakeCopies) {
    private static final Set<Class<?>> CONCERN_EVERYONE =
            Set.of(CrdSummary.class, ValidatingAdmissionPolicy.class, ValidatingAdmissionPolicyBinding.class);
    private static final Set<Class<?>> WORKLOADS = Set.of(
            Deployment.class,
            StatefulSet.class,
            Pod.class,
            PodDisruptionBudget.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class);

    void route(Caches.Change change) {
        HasMetadata object = change.object();
        if (object instanceof HistoryQuery) {
            return;
        }
        if (object instanceof Tenant tenant) {
            if (!change.own()) {
                wakeTenant.accept(tenant.name());
            }
            return;
        }
        if (object instanceof DatabaseCopy
                || (Component.COPY.has(object) && object.getMetadata().getNamespace() != null)) {
            copyChanged(change);
            // The copy label alone must not hide an object from its Tenant.
            if (object instanceof DatabaseCopy || (object instanceof Cluster cluster && CopyClusters.isCopy(cluster))) {
                return;
            }
        }
        if (WalSwitch.is(object)) {
            wakeCopiesIn(object.getMetadata().getNamespace());
        }
        archivesConcerned(change).forEach(archives::wake);
        if (object instanceof PostgresClass && !change.own()) {
            classes.wake(object.getMetadata().getName());
        }
        if (Unreadable.isPartial(object)) {
            concernedByMetadata(object).forEach(wakeTenant);
        } else if (object instanceof RestoreDrill drill) {
            drillChanged(drill, change.deleted());
        } else if (object instanceof DatabaseOperation operation) {
            operationChanged(operation, change);
        } else if (object instanceof TenantArchive archive) {
            shared.followers(TenantArchive.class, archive.name()).forEach(wakeTenant);
            if (!change.own()) {
                wakeTenant.accept(archive.tenant());
            }
        } else if (CONCERN_EVERYONE.contains(object.getClass()) || CnpgLocator.isCnpgWebhook(object)) {
            caches.names(Tenant.class).forEach(wakeTenant);
        } else if (!change.own() && !isIgnoredDuringRemoval(change)) {
            concerned(object).forEach(wakeTenant);
            Stream.ofNullable(MetadataKeys.annotation(object, MetadataKeys.DRILL))
                    .forEach(drills::wake);
            Stream.ofNullable(MetadataKeys.annotation(object, MetadataKeys.OPERATION))
                    .flatMap(name -> caches.find(DatabaseOperation.class, name).stream())
                    .forEach(operation -> wakeTenant.accept(operation.getSpec().tenant()));
        }
    }

    /** These need no pass: progress of the gate's Backups, and deletions in a namespace that the gate deletes. */
    private boolean isIgnoredDuringRemoval(Caches.Change change) {
        HasMetadata object = change.object();
        if (!change.deleted()) {
            return object instanceof Backup backup
                    && BackupFacts.of(backup, List.of()).unfinished()
                    && String.valueOf(MetadataKeys.annotation(backup, MetadataKeys.PURPOSE))
                            .startsWith(Gate.BACKUP_PURPOSE);
        }
        String namespace = object.getMetadata().getNamespace();
        try {
            return namespace != null
                    && concernedByMetadata(object).stream()
                            .flatMap(name -> caches.find(Tenant.class, name).stream())
                            .flatMap(tenant -> Operations.removing(tenant, namespace).stream())
                            .anyMatch(progress -> Gate.DELETING_NAMESPACES.equals(progress.step()));
        } catch (Problem unreadable) {
            return false;
        }
    }

    /** The Tenant is reconciled only when a copy's Cluster is deleted, to remove the network policy for copies. */
    private void copyChanged(Caches.Change change) {
        if (!change.own()) {
            wakeCopies.accept(change.object().getMetadata().getNamespace());
        }
        if (change.deleted() && change.object() instanceof Cluster) {
            concernedByMetadata(change.object()).forEach(wakeTenant);
        }
    }

    /** Triggers a reconcile of everything that may be waiting for this archive's inspection. */
    void inspected(TenantArchive archive) {
        String name = archive.name();
        wakeTenant.accept(archive.tenant());
        wakeCopiesIn(archive.getSpec().namespace());
        shared.followers(TenantArchive.class, name).forEach(wakeTenant);
        caches.namesOf(RestoreDrill.class, name).forEach(drills::wake);
        caches.namesOf(TenantArchive.class, archive.tenant()).forEach(archives::wake);
    }

    private void wakeCopiesIn(String namespace) {
        if (!caches.namesIn(DatabaseCopy.class, namespace).isEmpty()) {
            wakeCopies.accept(namespace);
        }
    }

    private List<String> archivesConcerned(Caches.Change change) {
        HasMetadata object = change.object();
        if (object instanceof TenantArchive) {
            return List.of(object.getMetadata().getName());
        }
        if (object instanceof PersistentVolume) {
            return Stream.ofNullable(MetadataKeys.annotation(object, MetadataKeys.ARCHIVE))
                    .toList();
        }
        if (object instanceof PersistentVolumeClaim claim && claim.getSpec() != null) {
            return Stream.ofNullable(claim.getSpec().getVolumeName())
                    .flatMap(name -> caches.find(PersistentVolume.class, name).stream())
                    .flatMap(volume -> Stream.ofNullable(MetadataKeys.annotation(volume, MetadataKeys.ARCHIVE)))
                    .toList();
        }
        if (object instanceof Cluster && (change.deleted() || !change.own())) {
            String owner = MetadataKeys.owner(object);
            if (owner == null) {
                return List.of();
            }
            // A failover, or any other change of status, matters only to the Cluster's own archives.
            return change.deleted()
                    ? caches.namesOf(TenantArchive.class, owner)
                    : caches.namesOf(
                            TenantArchive.class, owner, object.getMetadata().getNamespace());
        }
        // Each new base backup is inspected.
        if (object instanceof VolumeSnapshot
                || (object instanceof Backup backup
                        && !Unreadable.isPartial(backup)
                        && BackupFacts.of(backup, List.of()).completed())) {
            return concernedByMetadata(object).stream()
                    .flatMap(tenant -> caches.namesOf(TenantArchive.class, tenant).stream())
                    .toList();
        }
        boolean clustersServed = object instanceof CrdSummary
                && object.getMetadata().getName().equals(HasMetadata.getFullResourceName(Cluster.class));
        return clustersServed ? caches.names(TenantArchive.class) : List.of();
    }

    private Set<String> concernedByMetadata(HasMetadata object) {
        return concerned(object, object.getMetadata().getNamespace());
    }

    private Set<String> concerned(HasMetadata object) {
        String namespace = object.getMetadata().getNamespace();
        if (object instanceof PersistentVolume volume && volume.getSpec().getClaimRef() != null) {
            namespace = volume.getSpec().getClaimRef().getNamespace();
        } else if (object instanceof VolumeSnapshotContent content
                && content.getSpec().getVolumeSnapshotRef() != null) {
            namespace = content.getSpec().getVolumeSnapshotRef().getNamespace();
        }
        return concerned(object, namespace);
    }

    private Set<String> concerned(HasMetadata object, @Nullable String namespace) {
        String owner = MetadataKeys.owner(object);
        if (owner != null) {
            return Set.of(owner);
        }
        if (namespace == null) {
            String name =
                    object instanceof APIService ? "" : object.getMetadata().getName();
            return shared.followers(object.getClass(), name);
        }
        if (object instanceof Secret) {
            return shared.followers(Secret.class, object.getMetadata().getName());
        }
        if (WORKLOADS.contains(object.getClass())) {
            return shared.followers(SharedObjects.WORKLOADS, namespace);
        }
        return caches.find(Namespace.class, namespace).stream()
                .flatMap(home -> Stream.ofNullable(MetadataKeys.owner(home)))
                .collect(Collectors.toSet());
    }

    private void drillChanged(RestoreDrill drill, boolean deleted) {
        Stream.ofNullable(MetadataKeys.owner(drill)).forEach(wakeTenant);
        caches.find(TenantArchive.class, drill.getSpec().archive()).ifPresent(archive -> {
            wakeTenant.accept(archive.tenant());
            // The drill may be this archive's verification, or another verification may have to yield to it.
            caches.namesOf(TenantArchive.class, archive.tenant()).forEach(archives::wake);
        });
        if (deleted || Drills.phase(drill).ended()) {
            caches.all(RestoreDrill.class).stream()
                    .filter(other -> Drills.phase(other) == RestoreDrill.Phase.QUEUED)
                    .forEach(queued -> drills.wake(queued.name()));
        }
    }

    /** An operation holds up its archives' retention, verification and release, copies, and drills in a shared namespace. */
    private void operationChanged(DatabaseOperation operation, Caches.Change change) {
        DatabaseOperation.Spec spec = operation.getSpec();
        if (!change.own()) {
            wakeTenant.accept(spec.tenant());
        }
        if (operation.locksCluster()) {
            return;
        }
        wakeCopiesIn(spec.namespace());
        Stream.ofNullable(spec.source())
                .flatMap(name -> caches.find(TenantArchive.class, name).stream())
                .filter(source -> !source.getSpec().namespace().equals(spec.namespace()))
                .forEach(source -> {
                    archives.wake(source.name());
                    wakeTenant.accept(source.tenant());
                });
        for (String archive : caches.namesOf(TenantArchive.class, spec.tenant())) {
            archives.wake(archive);
            caches.namesOf(RestoreDrill.class, archive).forEach(drills::wake);
        }
    }
}
