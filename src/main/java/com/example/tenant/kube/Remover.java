package com.example.tenant.kube;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.deletion.Action;
import com.example.tenant.deletion.Clearance;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Json;
import com.example.tenant.model.Ref;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only class that deletes. What holds data needs a {@link Clearance}, and every delete names a UID. */
public final class Remover {
    private static final Logger LOG = LoggerFactory.getLogger(Remover.class);
    private static final Set<Class<?>> HOLD_NO_DATA = Set.of(
            RoleBinding.class,
            NetworkPolicy.class,
            Secret.class,
            ObjectStore.class,
            ScheduledBackup.class,
            Database.class,
            DatabaseRole.class,
            Publication.class,
            Subscription.class,
            Pooler.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class,
            Job.class,
            RestoreDrill.class);
    private static final Set<Class<?>> CAN_DROP =
            Set.of(Database.class, DatabaseRole.class, Publication.class, Subscription.class);

    private final Writer writer;

    public Remover(Writer writer) {
        this.writer = writer;
    }

    public void remove(Clearance clearance) {
        delete(
                clearance.object(),
                clearance.onlyIfUnchanged() ? clearance.object().resourceVersion() : null);
    }

    /** For a Backup that never completed. One that has changed since is left alone: it may have completed after all. */
    public void clear(Action.ClearBackup action) {
        if (action.backup().type() != Backup.class) {
            throw new IllegalArgumentException(action.backup() + " is no Backup");
        }
        delete(action.backup(), action.backup().resourceVersion());
    }

    /** For an object that holds no data. */
    public void discard(HasMetadata object) {
        if (!HOLD_NO_DATA.contains(object.getClass())) {
            throw new IllegalArgumentException("a " + object.getKind() + " is deleted only with the gate's clearance");
        }
        if (CAN_DROP.contains(object.getClass())) {
            // Had someone set the policy to delete, CNPG would answer the deletion with a DROP.
            ObjectNode patch = Json.object();
            patch.putObject("spec")
                    .put(
                            Character.toLowerCase(object.getKind().charAt(0))
                                    + object.getKind().substring(1) + "ReclaimPolicy",
                            Cnpg.RETAIN);
            try {
                writer.patch(object, patch);
            } catch (KubernetesClientException e) {
                if (!Clients.isNotFound(e)) {
                    throw e;
                }
            }
        }
        delete(Ref.of(object), null);
    }

    private void delete(Ref object, @Nullable String resourceVersion) {
        delete(writer.client(), object, resourceVersion);
    }

    /** Removes nothing by itself: the Tenant's finalizer hands it to the gate. */
    public static void requestDeletion(KubernetesClient client, Tenant tenant) {
        delete(client, Ref.of(tenant), null);
    }

    /** The client's own delete cannot send a UID precondition. */
    private static void delete(KubernetesClient client, Ref object, @Nullable String resourceVersion) {
        // A ScheduledBackup may own its Backups, which must stay.
        var options = new DeleteOptionsBuilder()
                .withPropagationPolicy(object.type() == ScheduledBackup.class ? "Orphan" : "Background")
                .withPreconditions(new Preconditions(resourceVersion, object.uid()))
                .build();
        try {
            client.raw(Clients.path(object.type(), object.namespace()) + "/" + object.name(), "DELETE", options);
            LOG.info("Deleted {} with UID {}", object, object.uid());
        } catch (KubernetesClientException e) {
            if (!Clients.isNotFound(e)) {
                throw e;
            }
        }
    }
}
