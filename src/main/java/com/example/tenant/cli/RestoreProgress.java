package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.Summaries;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How far the restore of some of a Tenant's databases has come. What its other databases wait for does not count.
 *
 * @param replaced the UIDs of the Clusters that must have gone
 */
record RestoreProgress(LiveView cluster, Tenant written, List<ArchiveSpec> sources, Collection<String> replaced) {
    private static final Set<String> DEAD_ENDS = Set.of("RestoreFailed", "RehearsalFailed", "ReplacementRefused");

    Waiting.Moment look() {
        String name = written.getMetadata().getName();
        TenantStatus status = TenantStatus.of(ClusterCommand.tenant(cluster, name));
        StatusCondition ready = status.condition(ConditionType.DATABASE.condition())
                .filter(condition -> requireNonNullElse(status.observedGeneration(), 0L)
                        >= written.getMetadata().getGeneration())
                .orElse(null);
        if (ready == null) {
            return new Waiting.Moment("waiting for the operator", null);
        }
        if ((ready.holds() || Finding.AWAITING_CHOICE.contains(ready.reason()))
                && sources.stream().allMatch(this::serves)) {
            return new Waiting.Moment(
                    name + " is restored" + (ready.holds() ? "" : "; besides: " + ready.message()), 0);
        }
        boolean failed = Summaries.causesOf(ready, status).stream()
                .anyMatch(cause -> DEAD_ENDS.contains(cause.reason())
                        && (cause.namespace() == null
                                || sources.stream()
                                        .anyMatch(source -> source.namespace().equals(cause.namespace()))));
        return new Waiting.Moment(
                ready.holds() ? "waiting for the operator" : ready.message(),
                failed ? Integer.valueOf(TenantCommand.NO) : null);
    }

    Waiting.Moment lookWithoutDatabase() {
        String name = written.getMetadata().getName();
        TenantStatus status = TenantStatus.of(ClusterCommand.tenant(cluster, name));
        return status.condition(ConditionType.NAMESPACE.condition())
                .filter(condition -> requireNonNullElse(status.observedGeneration(), 0L)
                        >= written.getMetadata().getGeneration())
                .map(ready -> ready.holds()
                        ? new Waiting.Moment(name + " is restored", 0)
                        : new Waiting.Moment(
                                ready.message(),
                                ready.reason().equals("VolumeNotRestored") ? Integer.valueOf(TenantCommand.NO) : null))
                .orElse(new Waiting.Moment("waiting for the operator", null));
    }

    private boolean serves(ArchiveSpec source) {
        return EnvironmentSettings.of(written).stream()
                .filter(environment -> environment.id().environment().equals(source.environment()))
                .flatMap(environment -> Stream.ofNullable(
                        cluster.get(Cluster.class, environment.id().namespace(), environment.clusterName())))
                .anyMatch(database -> !replaced.contains(database.getMetadata().getUid())
                        && ClusterFacts.of(database).everHadPrimary()
                        && !BootstrapPlan.namesSource(database));
    }
}
