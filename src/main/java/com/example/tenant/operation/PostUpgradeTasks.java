package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.database.DatabaseHealth;
import com.example.tenant.database.Statistics;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs ANALYZE and then updates extensions after pg_upgrade, while the database serves. The update needs a superuser,
 * so the operation lists the versions, and CloudNativePG applies them through each Database resource.
 */
@Shell
public record PostUpgradeTasks(Kube kube, Statistics statistics, Installation.GateTimeouts timeouts) {
    private static final Duration POLL = Duration.ofSeconds(2);

    /** Empty until all is done, and then the Events to record. Their messages follow the upgrade's title. */
    Optional<List<Notice>> advance(ReconcileContext context, Cluster cluster, DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        String name = requireNonNull(state.to());
        ArchiveSpec archive =
                requireNonNull(kube.caches().get(TenantArchive.class, name)).getSpec();
        Statistics.Result result = statistics.gather(context, archive, cluster).orElse(null);
        if (result == null) {
            return Optional.empty();
        }
        List<DatabaseOperation.Extension> updating = state.updating();
        if (updating == null) {
            updating = result.outdated().stream()
                    .filter(extension -> requestedVersion(archive, extension).isEmpty())
                    .toList();
            if (!updating.isEmpty()) {
                OperationObjects.record(
                        kube,
                        operation,
                        state.withUpdating(updating).withSince(context.now().toString()));
                context.recheckIn(Duration.ZERO);
                return Optional.empty();
            }
        }
        List<DatabaseOperation.Extension> updated = updating.stream()
                .filter(extension -> isUpdated(archive, extension))
                .toList();
        if (updated.size() < updating.size()
                && context.now().isBefore(state.began().plus(timeouts.restart()))) {
            context.recheckIn(POLL);
            return Optional.empty();
        }
        List<Notice> remarks = new ArrayList<>();
        result.failures()
                .forEach(cause -> remarks.add(new Notice(
                        true, Reason.UPGRADE_UNANALYZED, "is done, but ANALYZE failed, so run it by hand: " + cause)));
        if (!updated.isEmpty()) {
            remarks.add(new Notice(false, Reason.UPGRADE_EXTENSIONS_UPDATED, "has updated " + text(updated)));
        }
        List<DatabaseOperation.Extension> left = result.outdated().stream()
                .filter(extension -> !updated.contains(extension))
                .toList();
        if (!left.isEmpty()) {
            remarks.add(new Notice(
                    true,
                    Reason.UPGRADE_EXTENSIONS_OUTDATED,
                    "has not updated these, since their version is pinned or the update failed: " + text(left)));
        }
        return Optional.of(remarks);
    }

    private static String text(List<DatabaseOperation.Extension> extensions) {
        return extensions.stream()
                .map(extension -> extension.text() + " to " + extension.available())
                .collect(Collectors.joining(", "));
    }

    private @Nullable Database database(ArchiveSpec archive, DatabaseOperation.Extension extension) {
        return kube.caches()
                .get(Database.class, archive.namespace(), Names.child(archive.clusterName(), extension.database()));
    }

    private Optional<String> requestedVersion(ArchiveSpec archive, DatabaseOperation.Extension extension) {
        return Stream.ofNullable(database(archive, extension))
                .flatMap(database -> Optionals.orEmpty(database.getSpec().getExtensions()).stream())
                .filter(entry -> entry.getName().equals(extension.name()))
                .flatMap(entry -> Stream.ofNullable(entry.getVersion()))
                .findFirst();
    }

    private boolean isUpdated(ArchiveSpec archive, DatabaseOperation.Extension extension) {
        Database database = database(archive, extension);
        return database != null
                && requestedVersion(archive, extension).equals(Optional.of(extension.available()))
                && DatabaseHealth.isApplied(database);
    }
}
