package com.example.tenant.selfservice;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.MaintenanceWindow;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The last step of an environment's pass: writes its TenantDatabase, and triggers a reconcile of its copies. */
@Shell
public record SelfServiceStep(Kube kube, Consumer<String> wakeCopies) {
    /** If {@code settings} is null, an existing TenantDatabase is still updated, but none is created. */
    public void run(ReconcileContext context, EnvironmentSettings environment, @Nullable DatabaseSettings settings) {
        String namespace = environment.namespace();
        wakeCopiesIn(namespace);
        context.attempt(ConditionType.DATABASE, namespace, () -> {
            TenantDatabase stored = kube.caches().get(TenantDatabase.class, namespace, environment.clusterName());
            boolean wanted =
                    settings == null ? stored != null && environment.hasDatabase() : settings.selfService() != null;
            List<TenantDatabase> written =
                    wanted ? List.of(write(desired(context, environment, settings), stored)) : List.of();
            kube.applier().prune(namespace, any -> true, written, List.of(TenantDatabase.class));
        });
    }

    /** Deletes the TenantDatabase of an environment that has left the spec, since it would go stale. */
    public void withdraw(ReconcileContext context, String namespace) {
        wakeCopiesIn(namespace);
        context.attempt(
                ConditionType.DATABASE,
                namespace,
                () -> kube.applier().prune(namespace, any -> true, List.of(), List.of(TenantDatabase.class)));
    }

    private void wakeCopiesIn(String namespace) {
        if (!kube.caches().namesIn(DatabaseCopy.class, namespace).isEmpty()
                || kube.caches().namesIn(Cluster.class, namespace).stream().anyMatch(CopyClusters::mayBeCopy)) {
            wakeCopies.accept(namespace);
        }
    }

    private TenantDatabase desired(
            ReconcileContext context, EnvironmentSettings environment, @Nullable DatabaseSettings settings) {
        TenantStatus.DatabaseInfo info =
                context.report().databases().stream().findFirst().orElse(null);
        TenantArchive archive =
                info == null || info.archive() == null ? null : kube.caches().get(TenantArchive.class, info.archive());
        Instant maintenance = settings == null ? null : nextMaintenance(context, settings);
        return TenantDatabases.desired(
                environment,
                settings,
                context.report().findings(),
                info,
                archive == null
                        ? List.of()
                        : TenantDatabases.readable(archive, kube.caches().of(TenantArchive.class, context.name())),
                maintenance);
    }

    private static @Nullable Instant nextMaintenance(ReconcileContext context, DatabaseSettings settings) {
        try {
            return MaintenanceWindow.of(settings.maintenance().timing())
                    .map(window -> {
                        Instant start = window.start(context.now());
                        context.recheckAt(start.plus(window.duration()));
                        return start;
                    })
                    .orElse(null);
        } catch (Problem unusable) {
            // RolloutStep reports the invalid window.
            return null;
        }
    }

    private TenantDatabase write(TenantDatabase desired, @Nullable TenantDatabase stored) {
        if (stored == null) {
            return kube.writer().create(desired);
        }
        desired.setMetadata(stored.getMetadata());
        return kube.writer().change(stored, desired);
    }
}
