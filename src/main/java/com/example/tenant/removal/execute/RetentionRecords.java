package com.example.tenant.removal.execute;

import com.example.tenant.api.RetainedData;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.KeptSecrets;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.gate.Action;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Secret;
import org.jspecify.annotations.Nullable;

/** Writes into an archive what a removal keeps, and copies the Secrets. */
public record RetentionRecords(Kube kube, SecretKeeper keeper) {
    void recordVolumes(ReconcileContext context, Action.RecordVolumes action) {
        write(context, action.target(), action.archive(), action.retained());
    }

    void keepSecrets(ReconcileContext context, Action.KeepSecrets action) {
        Removal.Target target = action.target();
        TenantArchive seen = action.archive();
        Secret before = seen == null ? null : keeper.packed(seen);
        KeptSecrets secrets = KeptSecrets.in(before)
                .with(
                        kube.live().in(Secret.class, target.namespace()),
                        target.id(),
                        target.clusterName(),
                        target.removesNamespace());
        // Without an archive the database cannot be restored, so its passwords alone are not worth keeping.
        if (seen == null
                && secrets.entries().values().stream().allMatch(KeptSecrets.Entry::ofDatabase)
                && secrets.leftOut().isEmpty()) {
            return;
        }
        // Write the record first, so that an erasure knows of every copy.
        RetainedData retained = action.retained()
                .withSecrets(Optionals.nullIfEmpty(secrets.names()), Optionals.nullIfEmpty(secrets.leftOut()), null);
        TenantArchive archive = write(context, target, seen, retained);
        keeper.keep(secrets, archive, before);
        if (!secrets.leftOut().isEmpty()
                && !secrets.leftOut().equals(action.retained().secretsLeftOut())) {
            kube.warn(
                    context.tenant(),
                    Reason.SECRETS_LEFT_OUT,
                    target.namespace() + ": there is no room to keep these Secrets: "
                            + String.join(", ", secrets.leftOut()));
        }
    }

    private TenantArchive write(
            ReconcileContext context, Removal.Target target, @Nullable TenantArchive seen, RetainedData retained) {
        if (seen != null) {
            return kube.writer().change(seen, Archives.withRetained(seen, retained));
        }
        TenantArchive archive = ArchiveSpecs.withoutDatabase(
                context.tenant(),
                target.id(),
                target.clusterName(),
                target.rules().keepBackupsFor(),
                kube.live().of(TenantArchive.class, context.name()),
                kube.now());
        return kube.writer().create(Archives.withRetained(archive, retained));
    }
}
