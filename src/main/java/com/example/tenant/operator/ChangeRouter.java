package com.example.tenant.operator;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.autoscaling.Workloads;
import com.example.tenant.kube.Caches;
import com.example.tenant.kube.CrdSummary;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Unreadable;
import com.example.tenant.restore.Drills;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whom a change in the caches concerns. */
final class ChangeRouter {
    private static final Set<Class<?>> CONCERN_EVERYONE =
            Set.of(CrdSummary.class, ValidatingAdmissionPolicy.class, ValidatingAdmissionPolicyBinding.class);
    private static final Set<Class<?>> WORKLOADS = Set.of(
            Deployment.class,
            StatefulSet.class,
            Pod.class,
            PodDisruptionBudget.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class);

    private final Caches caches;
    private final Lookups lookups;
    private final Trigger<Tenant> tenants;
    private final Trigger<RestoreDrill> drills;

    ChangeRouter(Caches caches, Lookups lookups, Trigger<Tenant> tenants, Trigger<RestoreDrill> drills) {
        this.caches = caches;
        this.lookups = lookups;
        this.tenants = tenants;
        this.drills = drills;
    }

    void route(Caches.Change change) {
        HasMetadata object = change.object();
        if (Unreadable.isPartial(object)) {
            concernedByMetadata(object).forEach(tenants::wake);
        } else if (object instanceof RestoreDrill drill) {
            drillChanged(drill, change.deleted());
        } else if (object instanceof TenantArchive archive) {
            lookups.followers(TenantArchive.class, object.getMetadata().getName())
                    .forEach(tenants::wake);
            if (!change.own()) {
                tenants.wake(archive.getSpec().tenant());
            }
        } else if (CONCERN_EVERYONE.contains(object.getClass()) || CnpgLocator.concerns(object)) {
            caches.all(Tenant.class)
                    .forEach(tenant -> tenants.wake(tenant.getMetadata().getName()));
        } else if (!change.own() && !(object instanceof Tenant)) {
            concerned(object).forEach(tenants::wake);
            Stream.ofNullable(Marks.annotation(object, Marks.DRILL)).forEach(drills::wake);
        }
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
        String owner = Marks.owner(object);
        if (owner != null) {
            return Set.of(owner);
        }
        if (namespace == null) {
            return lookups.followers(
                    object.getClass(),
                    object instanceof APIService ? "" : object.getMetadata().getName());
        }
        if (object instanceof Secret) {
            return lookups.followers(Secret.class, object.getMetadata().getName());
        }
        if (WORKLOADS.contains(object.getClass())) {
            return lookups.followers(Workloads.class, namespace);
        }
        return Stream.ofNullable(caches.get(Namespace.class, null, namespace))
                .flatMap(home -> Stream.ofNullable(Marks.owner(home)))
                .collect(Collectors.toSet());
    }

    private void drillChanged(RestoreDrill drill, boolean deleted) {
        Stream.ofNullable(Marks.owner(drill)).forEach(tenants::wake);
        Stream.ofNullable(caches.get(TenantArchive.class, null, drill.getSpec().archive()))
                .forEach(archive -> tenants.wake(archive.getSpec().tenant()));
        if (deleted || Drills.phase(drill).ended()) {
            caches.all(RestoreDrill.class).stream()
                    .filter(other -> Drills.phase(other) == RestoreDrill.Phase.QUEUED)
                    .forEach(queued -> drills.wake(queued.getMetadata().getName()));
        }
    }
}
