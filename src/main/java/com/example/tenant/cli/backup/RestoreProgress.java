package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.common.OperationHistory;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Summaries;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The progress of restoring some of a Tenant's databases. Problems of its other databases are ignored.
 *
 * @param replaced the archives of the running databases that the restore must replace
 */
record RestoreProgress(
        LiveView cluster,
        Tenant written,
        List<ArchiveSpec> sources,
        Collection<String> replaced,
        Set<String> restoredEarlier) {

    Waiting.ProgressUpdate poll() {
        Tenant current = TenantLookup.tenant(cluster, written.name());
        TenantStatus status = TenantStatus.of(current);
        StatusCondition ready = sinceWritten(status, ConditionType.DATABASE).orElse(null);
        if (ready == null) {
            return Waiting.FOR_OPERATOR;
        }
        List<TenantStatus.Cause> causes = Summaries.causesOf(ready, status);
        boolean onlyOthersFail =
                ready.hasStatusFalse() && !causes.isEmpty() && causes.stream().noneMatch(this::concernsSources);
        if ((ready.hasStatusTrue() || onlyOthersFail || Reason.has(ready.reason(), Reason.Trait.AWAITS_CHOICE))
                && sources.stream().allMatch(this::isRestored)) {
            return restored(status, ready.hasStatusTrue() ? "" : "; besides: " + ready.message());
        }
        if (current.getMetadata().getGeneration().equals(status.observedGeneration())
                && sources.stream().anyMatch(source -> isCalledOff(source, current))) {
            return Waiting.failed(
                    "called off: restoreFrom was taken out of the Tenant or changed. If a sync from Git did that, see GitOps in the manual");
        }
        boolean failed = causes.stream()
                .filter(this::concernsSources)
                .anyMatch(cause -> Reason.has(cause.reason(), Reason.Trait.RESTORE_IMPOSSIBLE)
                        || Reason.has(cause.reason(), Reason.Trait.STOPS_RESTORE));
        String text = !ready.hasStatusTrue()
                ? ready.message()
                : replaced.isEmpty()
                        ? "waiting for the operator"
                        : status.condition(ConditionType.MAINTENANCE.condition())
                                .filter(condition -> !condition.hasStatusTrue())
                                .map(StatusCondition::message)
                                .orElse("waiting for the operator");
        return failed ? Waiting.failed(text) : Waiting.pending(text);
    }

    /** Whether the request has gone from the Tenant, and nothing that it began is left to finish. */
    private boolean isCalledOff(ArchiveSpec source, Tenant current) {
        Optional<EnvironmentSettings> environment = EnvironmentSettings.byName(current, source.environment());
        if (environment
                .map(one -> one.postgres().restoreFrom())
                .equals(EnvironmentSettings.byName(written, source.environment())
                        .map(one -> one.postgres().restoreFrom()))) {
            return false;
        }
        // The operations are read first, so that one which succeeds in between is seen in its Cluster.
        return OperationHistory.of(cluster, written.name(), source.namespace())
                        .active()
                        .isEmpty()
                && environment
                        .flatMap(this::clusterOf)
                        .filter(database -> !isToBeReplaced(database))
                        .isEmpty();
    }

    private Optional<Cluster> clusterOf(EnvironmentSettings environment) {
        return cluster.find(Cluster.class, environment.namespace(), environment.clusterName());
    }

    private boolean isToBeReplaced(Cluster database) {
        return replaced.contains(String.valueOf(ClusterFacts.of(database).archive()));
    }

    /** What keeps a database from being created until a person has fixed it. */
    Optional<String> obstacle() {
        TenantStatus status = TenantStatus.of(TenantLookup.tenant(cluster, written.name()));
        return sinceWritten(status, ConditionType.NAMESPACE).stream()
                .flatMap(observed -> Optionals.orEmpty(status.causes()).stream())
                .filter(cause -> concernsSources(cause)
                        && Reason.has(cause.reason(), Reason.Trait.NEEDS_FIX)
                        && Stream.of(ConditionType.NAMESPACE, ConditionType.DATABASE, ConditionType.BACKUP)
                                .anyMatch(type -> type.condition().equals(cause.condition())))
                .map(TenantStatus.Cause::message)
                .findFirst();
    }

    /** Whether a Cluster is still replaying its backup. */
    boolean isBusy() {
        Tenant current = TenantLookup.tenant(cluster, written.name());
        return sources.stream()
                .filter(source -> !hasFailed(current, source.namespace()))
                .flatMap(source ->
                        EnvironmentSettings.byName(written, source.environment()).flatMap(this::clusterOf).stream())
                .anyMatch(database -> !ClusterFacts.of(database).everHadPrimary());
    }

    static boolean hasFailed(Tenant tenant, String namespace) {
        return Optionals.orEmpty(TenantStatus.of(tenant).causes()).stream()
                .anyMatch(cause ->
                        cause.reason().equals(Reason.RESTORE_FAILED.word()) && namespace.equals(cause.namespace()));
    }

    private boolean concernsSources(TenantStatus.Cause cause) {
        return cause.namespace() == null
                || sources.stream().anyMatch(source -> source.namespace().equals(cause.namespace()));
    }

    Waiting.ProgressUpdate pollWithoutDatabase() {
        TenantStatus status = TenantStatus.of(TenantLookup.tenant(cluster, written.name()));
        return sinceWritten(status, ConditionType.NAMESPACE)
                .map(ready -> ready.hasStatusTrue() || ready.reason().equals(Reason.VOLUME_NOT_RESTORED.word())
                        ? restored(status, "")
                        : Waiting.pending(ready.message()))
                .orElse(Waiting.FOR_OPERATOR);
    }

    private Optional<StatusCondition> sinceWritten(TenantStatus status, ConditionType type) {
        long observed = requireNonNullElse(status.observedGeneration(), 0L);
        return status.condition(type.condition())
                .filter(condition -> observed >= written.getMetadata().getGeneration());
    }

    /** The command fails if a volume, a Secret or the rows of unlogged tables were not restored. */
    private Waiting.ProgressUpdate restored(TenantStatus status, String besides) {
        String name = written.name();
        List<String> gaps = new ArrayList<>();
        Optionals.orEmpty(status.causes()).stream()
                .filter(cause -> cause.reason().equals(Reason.VOLUME_NOT_RESTORED.word()))
                .forEach(cause -> gaps.add(cause.message()));
        for (TenantArchive archive : cluster.of(TenantArchive.class, name)) {
            ArchiveSpec spec = archive.getSpec();
            if (!restoredEarlier.contains(archive.name())) {
                gaps.addAll(Undeletes.applicationGaps(archive));
            }
            if (sources.stream().anyMatch(source -> source.serverName().equals(spec.serverName()))
                    && spec.retained() != null
                    && spec.retained().unusable() != null
                    && !isUsedAgain(spec)
                    && Optionals.isTrue(requireNonNull(spec.seal()).unloggedTables())) {
                gaps.add("the unlogged tables of " + spec.environment() + " are empty, because "
                        + spec.retained().unusable().cause());
            }
        }
        for (DatabaseOperation operation :
                replaced.isEmpty() ? List.<DatabaseOperation>of() : cluster.of(DatabaseOperation.class, name)) {
            if (replaced.contains(operation.getSpec().from())
                    && operation.phase() == DatabaseOperation.Phase.SUCCEEDED
                    && !Optionals.isTrue(operation.getStatus().fromVolumes())) {
                RestoreFrom request = operation.getSpec().restoreFrom();
                sources.stream()
                        .filter(source -> request != null
                                && !request.hasTarget()
                                && source.seal() != null
                                && Optionals.isTrue(source.seal().unloggedTables()))
                        .forEach(source -> gaps.add("the unlogged tables of " + source.environment()
                                + " are empty, because no backup has their rows"));
            }
        }
        return gaps.isEmpty()
                ? Waiting.succeeded(name + " is restored" + besides)
                : Waiting.failed(name + " is restored, but not all of it: " + String.join("; ", gaps) + besides);
    }

    private static boolean isUsedAgain(ArchiveSpec archive) {
        return Undeletes.databaseVolumes(archive).stream()
                .anyMatch(volume -> volume.state() == RetainedVolume.State.RESTORED);
    }

    /** Call this before the restore begins, so that what an earlier restore missed is not reported for this one. */
    static Set<String> alreadyRestoredArchives(LiveView cluster, String tenant) {
        return cluster.of(TenantArchive.class, tenant).stream()
                .filter(archive -> archive.getSpec().retained() != null
                        && archive.getSpec().retained().restoredInto() != null)
                .map(archive -> archive.name())
                .collect(Collectors.toSet());
    }

    private boolean isRestored(ArchiveSpec source) {
        return EnvironmentSettings.byName(written, source.environment())
                .flatMap(this::clusterOf)
                .filter(database -> !isToBeReplaced(database)
                        && (replaced.isEmpty() || hasEnded(database))
                        && ClusterFacts.of(database).everHadPrimary()
                        && !BootstrapPlan.hasRestoreSource(database))
                .isPresent();
    }

    /** Until then the operation can roll back, and cannot be undone. */
    private boolean hasEnded(Cluster database) {
        return OperationHistory.of(
                        cluster, written.name(), database.getMetadata().getNamespace())
                .active()
                .isEmpty();
    }
}
