package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.database.EndReader;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Passwords;
import com.example.tenant.drill.Scratch;
import com.example.tenant.drill.ScratchSetup;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.RestoreRequest;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The first step of a preparation: creates the next archive, and in the scratch namespace either a restoring Cluster or claims for the source's retained volumes. */
@Shell
public record CopyProvisioning(
        Kube kube,
        ScratchSetup setup,
        ScratchCleanup cleanup,
        ClusterRestore restore,
        EndReader ends,
        Passwords passwords) {
    Progress advance(OperationInputs inputs, DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        Scratch scratch = CopyPreparation.scratch(operation);
        TenantArchive archive = inputs.source(operation.getSpec()).orElse(null);
        try {
            if (archive != null && mayUseVolumes(operation, archive)) {
                return fromVolumes(inputs, operation, archive);
            }
            ClusterRestore.Lookup found = archive == null
                    ? new ClusterRestore.Lookup(null, null)
                    : restore.source(request(operation, archive), operation.uid(), kube.caches());
            if (found.awaited() != null) {
                return new Progress(state, Reason.PREPARING, "waits: " + found.awaited());
            }
            if (!setup.open(scratch)) {
                return awaitNamespace(operation);
            }
            if (state.fromVolumes() != null
                    && kube.caches().in(PersistentVolumeClaim.class, scratch.namespace()).stream()
                            .anyMatch(claim -> MetadataKeys.annotation(claim, MetadataKeys.RESTORED_FROM) != null)) {
                ends.deleteJobs(scratch.namespace());
                cleanup.deleteRestoreClaims(
                        scratch.namespace(), operation.getSpec().clusterName());
                return new Progress(state, Reason.PREPARING, "removes the claims of the retained volumes");
            }
            ImmutableSettings after = inputs.after(operation.getSpec(), found.source(), false);
            return withNextArchive(inputs, operation, after, next -> {
                create(
                        inputs,
                        operation,
                        new PreparedCluster(scratch, inputs.settings(), after, next.getSpec()),
                        found.source());
                return new Progress(
                        state.enter(DatabaseOperation.Step.RESTORING, kube.now()),
                        Reason.PREPARING,
                        "restores a copy beside the database");
            });
        } catch (KubernetesClientException e) {
            throw Clients.isRefusal(e) ? CopyPreparation.failed("the copy cannot be created: " + Messages.cause(e)) : e;
        }
    }

    private static Progress awaitNamespace(DatabaseOperation operation) {
        return new Progress(
                operation.getStatus(),
                Reason.PREPARING,
                "waits for the drill that uses the namespace "
                        + operation.getStatus().scratchNamespace());
    }

    private static RestoreRequest request(DatabaseOperation operation, TenantArchive source) {
        RestoreFrom asked = operation.getSpec().restoreFrom();
        // A standby must read the store that the database archives to.
        return asked == null || operation.getSpec().standby()
                ? RestoreRequest.of(source, null, Location.Choice.OBJECT_STORE)
                : RestoreRequest.of(source, asked.targetTime(), asked.location())
                        .beforeTransaction(asked.targetXID());
    }

    private Progress withNextArchive(
            OperationInputs inputs,
            DatabaseOperation operation,
            ImmutableSettings after,
            Function<TenantArchive, Progress> then) {
        var archives = new NextArchive(kube, inputs, operation);
        TenantArchive planned = archives.planned(after);
        TenantArchive source = inputs.source(operation.getSpec()).orElse(null);
        ArchiveSpec spec = planned.getSpec();
        ArchiveSpec known = (source == null ? inputs.archive() : source).getSpec();
        return archives.ensure(Archives.withSpec(
                        planned,
                        spec.withImageName(spec.imageName() != null ? spec.imageName() : known.imageName())
                                .withSystemID(source == null ? null : known.systemID())))
                .map(then)
                .orElseGet(
                        () -> new Progress(operation.getStatus().withTo(planned.name()), Reason.PREPARING, "begins"));
    }

    private void create(
            OperationInputs inputs, DatabaseOperation operation, PreparedCluster copy, @Nullable RestoreSource source) {
        Scratch scratch = copy.scratch();
        setup.isolate(scratch, source, copy.next().objectStore());
        if (source != null) {
            setup.grant(
                    scratch,
                    source,
                    copy.settings().clusterName(),
                    copy.settings().sidecar());
        }
        kube.applier().applyAll(copy.store(kube.caches()::sourceSecret));
        // The owner's password is the same, so that it is right from the first moment after the switch. A standby could
        // not change it.
        String password = LoginSecrets.passwordIn(
                kube.caches().get(Secret.class, copy.settings().namespace(), copy.ownerSecret()));
        passwords.ensure(generated -> LoginSecrets.password(
                scratch.metadata(copy.ownerSecret()),
                copy.after().first().owner(),
                requireNonNullElse(password, generated)));
        Cluster cluster = copy.cluster(source, operation.getSpec().standby());
        setup.copyPullSecrets(scratch, inputs.archive().getSpec(), cluster.getSpec());
        kube.applier().createOr(cluster, existing -> existing);
    }

    private static boolean mayUseVolumes(DatabaseOperation operation, TenantArchive source) {
        DatabaseOperation.Spec spec = operation.getSpec();
        RestoreFrom request = spec.restoreFrom();
        return operation.getStatus().fromVolumes() == null
                && request != null
                && !request.hasTarget()
                && request.location() == null
                && source.tenant().equals(spec.tenant())
                && source.environment().equals(spec.environment())
                && Undeletes.hasDatabaseVolumes(source.getSpec());
    }

    /** Uses the retained volumes if they attach and their WAL ends where the seal says. Otherwise the backups are restored. */
    private Progress fromVolumes(OperationInputs inputs, DatabaseOperation operation, TenantArchive source) {
        DatabaseOperation.State state = operation.getStatus();
        Scratch scratch = CopyPreparation.scratch(operation);
        if (!setup.open(scratch)) {
            return awaitNamespace(operation);
        }
        setup.isolate(scratch, null, null);
        setup.copyPullSecrets(
                scratch, inputs.archive().getSpec(), inputs.running().getSpec());
        DatabaseEnd read = new RetainedVolumeReader(kube, ends)
                .read(source, scratch, inputs.running(), operation.getSpec().clusterName(), Hashes.of(operation.uid()))
                .orElse(null);
        if (read == null) {
            return new Progress(state, Reason.PREPARING, "checks the retained volumes of " + source.name());
        }
        Optional<String> mismatch = Undeletes.mismatch(read, source.getSpec());
        if (mismatch.isPresent()) {
            String unlogged = Optionals.isTrue(requireNonNull(source.seal()).unloggedTables())
                    ? ", so its unlogged tables will be empty: "
                    : ": ";
            kube.warn(
                    inputs.context().tenant(),
                    Reason.VOLUMES_UNUSABLE,
                    operation.getSpec().namespace() + ": " + source.name()
                            + " is restored from its backups and not from its retained volumes" + unlogged
                            + mismatch.get());
            return new Progress(state.withFromVolumes(false), Reason.PREPARING, "restores the backups");
        }
        return withNextArchive(
                inputs,
                operation,
                inputs.after(operation.getSpec(), RestoreSource.of(source), true),
                next -> new Progress(
                        state.withFromVolumes(true).enter(DatabaseOperation.Step.PREPARED, kube.now()),
                        Reason.PREPARING,
                        "is prepared"));
    }
}
