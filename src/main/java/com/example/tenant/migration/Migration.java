package com.example.tenant.migration;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Operation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.InstallationId;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.operation.OperationRequests;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Rewrites what 0.1.0 and 0.2.0 stored, before any other step reads it. An object in today's form costs no request. */
@Shell
public final class Migration {
    private final Kube kube;
    private final SharedObjects shared;
    private final InstallationId installation;

    /** By name, the UID of each Tenant whose objects have been migrated since the operator started. */
    private final Map<String, String> done = new ConcurrentHashMap<>();

    public Migration(Kube kube, SharedObjects shared, InstallationId installation) {
        this.kube = kube;
        this.shared = shared;
        this.installation = installation;
    }

    /** Throws if a write fails, so that no step of this pass reads an object in its old form. */
    public void run(ReconcileContext context) {
        Tenant tenant = context.tenant();
        if (tenant.uid().equals(done.get(tenant.name()))) {
            return;
        }
        boolean complete = ifReadable(
                () -> kube.caches().of(TenantArchive.class, tenant.name()).forEach(this::run));
        for (Namespace namespace : kube.caches().of(Namespace.class, tenant.name())) {
            complete &= ifReadable(() -> migrate(tenant, namespace));
        }
        List<Operation> records = OldRemovals.in(tenant).stream()
                .flatMap(removal -> recordOf(context, removal).stream())
                .toList();
        TenantStatus status =
                records.isEmpty() ? TenantStatus.of(tenant) : Operations.withRecords(TenantStatus.of(tenant), records);
        List<Operation> removals = Optionals.orEmpty(status.operations());
        if (!records.isEmpty() || removals.stream().anyMatch(removal -> removal.restoreFrom() != null)) {
            List<Operation> left = removals.stream()
                    .flatMap(removal -> withoutRequest(tenant, removal).stream())
                    .toList();
            Tenant changed = Json.copy(tenant);
            changed.setStatus(status.withOperations(left).withRemovals(Operation.progressOf(left)));
            context.continueWith(kube.writer().updateStatus(changed));
        }
        if (complete) {
            done.put(tenant.name(), tenant.uid());
        }
    }

    /**
     * Earlier releases replaced a database by removing its Cluster. Before the point of no return that is called off, and the request in the spec begins an operation.
     * After it the removal ends, and an operation keeps the request for the next Cluster.
     */
    private Optional<Operation> withoutRequest(Tenant tenant, Operation removal) {
        if (removal.restoreFrom() == null) {
            return Optional.of(removal);
        }
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, tenant.name());
        OldRemovals.replacement(removal, archives)
                .ifPresent(spec -> carryOver(
                        spec,
                        DatabaseOperation.State.first(DatabaseOperation.Phase.SWITCHING, kube.now())
                                .withMessage("creates a new Cluster")));
        return Optional.of(removal.withRestoreFrom(null))
                .filter(any -> removal.committedAt() != null && removal.removedAt() == null);
    }

    /** An operation that exists already is from an earlier try at this migration. */
    private void carryOver(DatabaseOperation.Spec spec, DatabaseOperation.State state) {
        if (DatabaseOperations.active(kube.caches(), spec.tenant(), spec.namespace())
                .isEmpty()) {
            TenantArchive from = kube.caches()
                    .find(TenantArchive.class, spec.from())
                    .orElseThrow(() -> new Problem(Reason.ARCHIVE_MISSING, "there is no TenantArchive " + spec.from()));
            kube.writer()
                    .create(OperationRequests.create(
                            spec, from, DatabaseOperations.in(kube.caches(), spec.tenant(), spec.namespace()), state));
        }
    }

    /** An archive can outlive its Tenant, or be imported later, so its own reconciler calls this too. */
    public TenantArchive run(TenantArchive archive) {
        try {
            ArchiveSpec spec = OldObjects.archive(
                    archive.getSpec(),
                    name -> kube.caches().get(TenantArchive.class, name),
                    source -> ArchiveUpkeep.clusterExists(kube.caches(), source),
                    installation::get);
            return spec.equals(archive.getSpec())
                    ? archive
                    : kube.writer().change(archive, Archives.withSpec(archive, spec));
        } catch (Problem unreadableSource) {
            return archive;
        }
    }

    /** An object that cannot be read holds up only the steps that need it, and they report it. */
    private static boolean ifReadable(Runnable part) {
        try {
            part.run();
            return true;
        } catch (Problem | UncheckedIOException unreadable) {
            return false;
        }
    }

    private void migrate(Tenant tenant, Namespace namespace) {
        OldObjects.retainedAnnotation(namespace)
                .ifPresent(value -> kube.writer().annotate(namespace, MetadataKeys.RETAINED, value));
        for (Cluster cluster :
                kube.caches().in(Cluster.class, namespace.getMetadata().getName())) {
            if (OldObjects.hasUnmarkedRefusal(tenant, cluster)) {
                kube.writer().annotate(cluster, MetadataKeys.OVERLAY_REFUSED, "true");
            }
            OldObjects.gateAnnotation(cluster)
                    .ifPresent(value -> kube.writer()
                            .patchIfUnchanged(ObjectRef.of(cluster), MergePatch.annotation(MetadataKeys.GATE, value)));
            OldMove.on(cluster).ifPresent(move -> {
                Optional.ofNullable(move.unseal())
                        .flatMap(name -> kube.live().find(TenantArchive.class, name))
                        .ifPresent(archive -> kube.writer().change(archive, Archives.unsealed(archive)));
                kube.caches().of(TenantArchive.class, tenant.name()).stream()
                        .filter(next -> move.abandons(next, cluster))
                        .forEach(next -> kube.writer().change(next, Archives.unused(next, null, kube.now())));
                kube.writer().patchIfUnchanged(ObjectRef.of(cluster), move.patch());
            });
            Cluster current = requireNonNullElse(
                    kube.caches()
                            .get(
                                    Cluster.class,
                                    namespace.getMetadata().getName(),
                                    cluster.getMetadata().getName()),
                    cluster);
            OldUpgrade.on(current, kube.caches().of(TenantArchive.class, tenant.name()), kube.now())
                    .ifPresent(upgrade -> {
                        carryOver(upgrade.spec(), upgrade.state());
                        kube.writer().patch(current, upgrade.patch());
                    });
        }
    }

    /** Empty if the namespace has gone, and with it all that was left to remove. */
    private Optional<Operation> recordOf(ReconcileContext context, TenantStatus.Progress removal) {
        Namespace namespace = kube.live().get(Namespace.class, removal.namespace());
        if (namespace == null || !context.name().equals(MetadataKeys.owner(namespace))) {
            return Optional.empty();
        }
        EnvironmentSettings environment = EnvironmentSettings.find(context.environments(), removal.namespace())
                .orElse(null);
        PostgresClass postgresClass = environment == null ? null : shared.readableClass(environment);
        var owned = new RemovalPlan.OwnedNamespace(namespace, environment, postgresClass, false, false);
        if (removal.committedAt() == null) {
            return Optional.of(OldRemovals.recordOf(context.tenant(), removal, owned, List.of(), List.of()));
        }
        List<Cluster> clusters = LiveView.ifInstalled(() -> kube.live().in(Cluster.class, removal.namespace()));
        List<TenantArchive> archives = kube.live().of(TenantArchive.class, context.name());
        return Optional.of(OldRemovals.recordOf(context.tenant(), removal, owned, archives, clusters));
    }

    public void forget(String tenant) {
        done.remove(tenant);
    }
}
