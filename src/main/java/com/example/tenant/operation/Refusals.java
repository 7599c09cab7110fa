package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.database.ReplicationSlot;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.LineageEnd;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.util.Optional;

/** The reasons for which an operation does not begin, or is called off while it is being prepared. */
@Shell
record Refusals(Kube kube, OperationInputs inputs, DatabaseOperation.Spec spec) {
    /** Throws a {@link Problem} if there is one. */
    void requireNone() {
        StoreConfig store = inputs.archive().getSpec().objectStore();
        if (spec.type().restores()) {
            requireReplaceable(requireNonNull(spec.restoreFrom()));
        } else {
            (spec.type() == DatabaseOperation.Type.UPGRADE ? ofUpgrade() : ofStorage()).ifPresent(cause -> {
                throw new Problem(Reason.CHANGE_REFUSED, spec.title() + " is refused: " + cause);
            });
        }
        if (store != null) {
            StoreCredentials.require(store, inputs.shared().secrets(spec.tenant()));
        }
    }

    private Optional<String> ofUpgrade() {
        Sizing.Catalog catalog = inputs.settings().image().catalog();
        return LineageEnd.obstacle(inputs.archive().getSpec())
                .or(() -> when(
                        !inputs.settings().subscriptions().isEmpty() || isSubscribedTo(),
                        "logical replication does not survive pg_upgrade; end the subscriptions to and from it first"))
                .or(() -> when(
                        catalog != null && catalog.kind().equals("ImageCatalog"),
                        "a rehearsal cannot read an ImageCatalog; use imageName or a ClusterImageCatalog"));
    }

    private Optional<String> ofStorage() {
        return when(
                        inputs.archive().getSpec().method() != BackupConfig.Method.PLUGIN,
                        "a snapshot cannot be restored to another storage class or a smaller volume")
                .or(() -> when(
                        inputs.rules().retain(),
                        "it would remove a volume, which deletion.policy Retain forbids; set it to Delete"))
                .or(
                        () -> when(
                                !inputs.settings().publications().isEmpty() || isSubscribedTo(),
                                "a standby has no replication slots, so subscribers would miss changes; remove the publications first"))
                .or(() -> when(hasRefusedOverlay(), "a part of clusterOverlay is refused; fix that first"));
    }

    private boolean isSubscribedTo() {
        return !ReplicationSlot.recordedOn(inputs.running()).isEmpty();
    }

    private boolean hasRefusedOverlay() {
        return !inputs.settings().overlay().refused().isEmpty()
                || MetadataKeys.annotation(inputs.running(), MetadataKeys.OVERLAY_REFUSED) != null;
    }

    private void requireReplaceable(RestoreFrom request) {
        DatabaseSettings settings = inputs.settings();
        refuseIf(
                inputs.rules().retain(),
                "restoreFrom.replaces would remove a volume, which deletion.policy Retain forbids; set it to Delete");
        refuseIf(
                request.folder() != null || request.importFrom() != null,
                "a folder or an import replaces no database that has run; restore it into another environment, and name that one here");
        refuseIf(
                hasRefusedOverlay(),
                "the next database could not be made while a part of clusterOverlay is refused; fix that first");
        refuseIf(
                inputs.rules().protect() && spec.type() == DatabaseOperation.Type.REPLACEMENT,
                "restoreFrom.replaces would put other data in place of a protected database; take it out, or set deletion.protected to false");
        ArchiveChoice.requested(
                settings.id(),
                request,
                kube.caches().of(TenantArchive.class, spec.tenant()),
                inputs.shared().archives(spec.tenant()));
        RestoreSource source = inputs.source(spec).map(RestoreSource::of).orElse(null);
        refuseIf(
                source == null
                        && settings.overlay().accepted().paths().stream().anyMatch(path -> path.endsWith("SQLRefs")),
                "the empty database is prepared in another namespace, which lacks what the SQLRefs of clusterOverlay name; write that SQL in the overlay itself");
        ImmutableSettings after = inputs.after(spec, source, false);
        settings.requireNoNewSuperuser(source == null ? null : after.first());
        try {
            QuotaUsage.requireFit(
                    settings.withVolumes(after.size(), after.overlay()),
                    inputs.environment().quota(),
                    inputs.environment().limits());
        } catch (Problem tooLarge) {
            throw new Problem(
                    Reason.REPLACEMENT_REFUSED, "with volumes as large as the source's, " + tooLarge.getMessage());
        }
    }

    private static void refuseIf(boolean refused, String message) {
        if (refused) {
            throw new Problem(Reason.REPLACEMENT_REFUSED, message);
        }
    }

    private static Optional<String> when(boolean applies, String cause) {
        return Optional.of(cause).filter(any -> applies);
    }
}
