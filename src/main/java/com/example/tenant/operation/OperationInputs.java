package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running database with its settings, for an operation that is being prepared. */
@Shell
public record OperationInputs(
        ReconcileContext context,
        SharedObjects shared,
        EnvironmentSettings environment,
        DatabaseSettings settings,
        Cluster running,
        TenantArchive archive) {
    DeletionRules rules() {
        return DeletionRules.of(context.tenant().getSpec(), environment, shared.postgresClass(environment));
    }

    ClusterFacts facts() {
        return ClusterFacts.of(running);
    }

    /** Throws a {@link Problem} if the source is missing, erased or closed to this tenant. */
    Optional<TenantArchive> source(DatabaseOperation.Spec spec) {
        return Optional.ofNullable(spec.source())
                .map(name -> ArchiveChoice.readable(spec.tenant(), name, shared.archives(spec.tenant())));
    }

    /** What the Cluster is to have after the switch. {@code source} is null for an empty database. */
    ImmutableSettings after(DatabaseOperation.Spec spec, @Nullable RestoreSource source, boolean fromVolumes) {
        ImmutableSettings present = ImmutableSettings.forExisting(running, archive.getSpec(), settings);
        Sizing.Storage storage = spec.storage();
        ImmutableSettings next = storage != null
                ? present.withSize(requireNonNull(storage.size()))
                        .withStorageClass(storage.storageClass())
                        .withRestoredSize(null)
                : source == null
                        ? ImmutableSettings.forNew(settings)
                        : fromVolumes
                                ? RestoreBootstrap.forRetainedVolumes(settings, source.archive())
                                : RestoreBootstrap.immutableSettings(settings, source);
        return next.withQuickStart().withMethod(present.method()).withStore(present.store());
    }
}
