package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Watches a Cluster's restore. The source's credentials are removed once access is revoked or the Job gives up. */
@Shell
public record RestoreWatch(Kube kube, SharedObjects shared, SourceAccess sources, ClusterRestore restore) {
    /** No watch event reports a failed pod, so this polls. */
    private static final Duration POLL = Duration.ofSeconds(5);

    public void watch(ReconcileContext context, DatabaseSettings settings, Cluster cluster) {
        String name = requireNonNull(MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM));
        String namespace = settings.namespace();
        context.attempt(ConditionType.DATABASE, namespace, () -> {
            SourceCredentials credentials = BootstrapPlan.isFromOutside(cluster)
                    ? fromOutside(context, settings, name)
                    : ofArchive(readable(settings.id(), name), settings);
            List<Secret> originals = credentials.secrets().stream()
                    .flatMap(secret -> Stream.ofNullable(kube.caches().sourceSecret(secret)))
                    .toList();
            RestoreState state = restore.state(cluster, originals);
            if (state.phase() == RestoreState.Phase.GAVE_UP) {
                sources.revokeCredentials(namespace);
            } else {
                credentials.renew().run();
            }
            if (state.failed()) {
                throw new Problem(
                        Reason.RESTORE_FAILED,
                        (BootstrapPlan.isFromOutside(cluster) ? "restoring from " : "restoring the archive ") + name
                                + " failed: " + state.message()
                                + "; once the cause is fixed, kubectl tenant restore tries again, and so does another restoreFrom");
            }
            if (state.phase() == RestoreState.Phase.RETRYING) {
                context.pending(ConditionType.DATABASE, namespace, Reason.RESTORING, state.message());
            }
            context.recheckIn(POLL);
        });
    }

    private TenantArchive readable(EnvironmentId reader, String name) {
        try {
            return ArchiveChoice.readable(reader.tenant(), name, shared.archives(reader.tenant()));
        } catch (Problem refused) {
            sources.revokeCredentials(reader.namespace());
            throw refused;
        }
    }

    /** {@code secrets} are the names of the original Secrets in the operator's namespace. */
    private record SourceCredentials(Runnable renew, Set<String> secrets) {}

    private SourceCredentials ofArchive(TenantArchive source, DatabaseSettings settings) {
        StoreConfig store = source.getSpec().objectStore();
        return new SourceCredentials(
                () -> sources.grant(RestoreSource.of(sources.locationInUse(source, settings)), settings),
                store == null ? Set.of() : Stores.secretKeys(store).keySet());
    }

    /** Corrected credentials are copied for the next attempt, as long as the Tenant still names the same source. */
    private SourceCredentials fromOutside(ReconcileContext context, DatabaseSettings settings, String url) {
        RestoreFrom request = settings.restoreFrom();
        RestoreFrom.Import server = request == null ? null : request.importFrom();
        if (server != null && Imports.url(server).equals(url)) {
            context.pending(ConditionType.DATABASE, settings.namespace(), Reason.RESTORING, Imports.caveat(server));
            return new SourceCredentials(
                    () -> sources.copyPassword(server, settings), Set.of(Imports.secretName(server, settings.id())));
        }
        return Optional.ofNullable(request)
                .map(RestoreFrom::folder)
                .map(folder -> ExternalFolder.archive(folder, settings))
                .filter(folder -> folder.name().equals(url))
                .map(folder -> ofArchive(folder, settings))
                .orElse(new SourceCredentials(() -> {}, Set.of()));
    }
}
