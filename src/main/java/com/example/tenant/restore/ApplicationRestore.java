package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.Optional;

/** Restores a removed environment's Secrets and application claims. Existing objects are never overwritten. */
@Shell
public record ApplicationRestore(Kube kube, SharedObjects shared, SecretKeeper keeper) {

    /** Runs before a database is created. Its old passwords and CA are restored only together with its own data. */
    void beforeDatabase(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            ArchiveSpec.Origin origin) {
        EnvironmentId id = environment.id();
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, id.tenant());
        TenantArchive source = Undeletes.ownSource(id, origin, archives).orElse(null);
        boolean ownData = source != null;
        boolean nothingChosen = origin.archive() == null
                && origin.request() == null
                && settings.onExistingArchive() != OnExistingArchive.START_EMPTY;
        if (environment.ephemeral() || !(ownData || nothingChosen)) {
            return;
        }
        List<TenantArchive> records = Undeletes.archivesToRestore(id, namespaceUid(id), archives, source);
        if (ownData) {
            records.forEach(archive -> keeper.putBack(archive, true, id.namespace()));
        }
        begin(context, id, records);
        bindClaims(context, id);
    }

    /** Runs in every pass. With a database, {@link #beforeDatabase} starts the restore: a user may have to choose. */
    public void run(ReconcileContext context, EnvironmentSettings environment) {
        EnvironmentId id = environment.id();
        RestoreFrom request = environment.postgres().restoreFrom();
        if (!environment.hasDatabase()
                && !environment.ephemeral()
                && (request == null || !Optionals.isTrue(request.empty()))) {
            List<TenantArchive> records = Undeletes.archivesToRestore(
                    id, namespaceUid(id), kube.caches().of(TenantArchive.class, context.name()), null);
            OnExistingArchive rule = records.isEmpty() ? OnExistingArchive.HOLD : onExistingArchive(environment);
            // Under onExistingArchive: Hold, data that was removed with a database waits until a user decides about it.
            List<TenantArchive> allowed = records.stream()
                    .filter(archive -> rule == OnExistingArchive.RESTORE
                            || (rule == OnExistingArchive.HOLD
                                    && !archive.getSpec().mayHaveData()))
                    .toList();
            begin(context, id, allowed);
        }
        bindClaims(context, id);
    }

    private OnExistingArchive onExistingArchive(EnvironmentSettings environment) {
        return Optional.ofNullable(environment.postgres().onExistingArchive())
                .or(() -> Optional.ofNullable(shared.readableClass(environment))
                        .map(found -> found.getSpec().onExistingArchive()))
                .orElse(OnExistingArchive.HOLD);
    }

    String namespaceUid(EnvironmentId id) {
        return requireNonNull(kube.caches().get(Namespace.class, id.namespace()))
                .getMetadata()
                .getUid();
    }

    /** Secrets are restored only once, so that one which is deleted afterwards stays deleted. */
    private void begin(ReconcileContext context, EnvironmentId id, List<TenantArchive> records) {
        for (TenantArchive archive : records) {
            RetainedData retained = requireNonNull(archive.getSpec().retained());
            String into = namespaceUid(id);
            if (retained.namespaceUID() == null
                    || into.equals(retained.namespaceUID())
                    || into.equals(retained.restoredInto())) {
                continue;
            }
            boolean first = retained.restoredInto() == null;
            List<String> passedOver = first ? keeper.putBack(archive, false, id.namespace()) : List.of();
            if (first || !unboundVolumes(retained).isEmpty()) {
                RetainedData restored = retained.withRestoredInto(into, Optionals.nullIfEmpty(passedOver));
                TenantArchive written = kube.writer().change(archive, Archives.withRetained(archive, restored));
                Undeletes.applicationGaps(written)
                        .forEach(gap -> kube.warn(context.tenant(), Reason.NOT_RESTORED, id.namespace() + ": " + gap));
            }
        }
    }

    private static List<RetainedVolume> unboundVolumes(RetainedData retained) {
        return retained.volumes().stream()
                .filter(volume -> volume.use() == RetainedVolume.Use.APPLICATION
                        && volume.state() == RetainedVolume.State.RETAINED)
                .toList();
    }

    private void bindClaims(ReconcileContext context, EnvironmentId id) {
        for (TenantArchive archive : kube.caches().of(TenantArchive.class, id.tenant())) {
            RetainedData retained = archive.getSpec().retained();
            if (retained == null
                    || archive.getSpec().erasingOrErased()
                    || !namespaceUid(id).equals(retained.restoredInto())) {
                continue;
            }
            for (RetainedVolume volume : unboundVolumes(retained)) {
                context.attempt(ConditionType.NAMESPACE, id.namespace(), () -> bind(archive.name(), volume, id));
            }
        }
    }

    private void bind(String archive, RetainedVolume volume, EnvironmentId id) {
        Optional<String> cause =
                new ClaimBinder(kube).bind(archive, volume, Claims.of(volume, archive, id.namespace()));
        if (cause.isPresent()) {
            throw new Problem(
                    Reason.VOLUME_NOT_RESTORED,
                    "the claim " + volume.claim().name() + " cannot get its retained volume " + volume.name()
                            + " back: " + cause.get() + "; see VolumeNotRestored in the manual");
        }
    }
}
