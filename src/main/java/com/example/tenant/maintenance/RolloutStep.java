package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Rollout;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.Instances;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.settings.MaintenanceWindow;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Defers changes that would restart a database until they are allowed, and tracks a restart that its class caused. */
@Shell
public record RolloutStep(Kube kube, SharedObjects shared, Rollouts rollouts, Installation.GateTimeouts timeouts) {
    /** Changes of pods trigger no reconcile. */
    private static final Duration POLL = Duration.ofSeconds(3);

    /** Calls {@code write}. A class change does not restart a serving database that is {@code leaving}. */
    public Cluster run(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            @Nullable TenantArchive archive,
            boolean leaving,
            Function<StagedWrite, Cluster> write) {
        MaintenanceSettings wanted = settings.maintenance();
        RolloutRecord fresh = RolloutRecord.upToDate(wanted);
        RolloutRecord stored = RolloutRecord.on(running)
                .filter(record -> record.className().equals(wanted.className()))
                .orElse(fresh);
        boolean current = ClassRevision.digest(stored.revision()).equals(ClassRevision.digest(wanted.revision()));
        boolean hasWindow = wanted.timing() != null && wanted.timing().window() != null;
        if (current && stored.changedAt() == null && !hasWindow) {
            return write.apply(new StagedWrite(List.of(), false, Map.of()));
        }
        PostgresClass postgresClass = requireNonNull(shared.postgresClass(environment));
        ClusterFacts facts = ClusterFacts.of(running);
        RolloutRecord record =
                trackRestart(context, stored.withWave(wanted.wave()), facts, RolloutScheduler.rulesOf(postgresClass));
        var restarts = new RestartingChanges(
                running,
                kube.caches().get(ObjectStore.class, settings.namespace(), settings.clusterName()),
                archive,
                context.environments(),
                !kube.caches().serves(DatabaseRole.class),
                new ResourceDiff(TenantConventions.INSTANCE));
        List<SpecChange> all = restarts.neededFor(settings);
        List<SpecChange> own = current ? all : restarts.ofTenant(all, environment, postgresClass);
        var staging = new RestartTiming(
                own,
                all.stream().filter(change -> !own.contains(change)).toList(),
                facts,
                record,
                hasWindow,
                closedUntil(context, settings),
                all.isEmpty() || archive == null || isBackedUp(context, running, archive),
                isDown(context, facts));
        try {
            RestartTiming.Decision decision = staging.decide(
                    wanted,
                    leaving,
                    () -> rollouts.admit(postgresClass, requireNonNull(RolloutMember.of(running))),
                    context.now());
            context.add(settings.namespace(), decision.waits());
            context.recheckAt(
                    decision.restarts()
                            ? context.now().plus(POLL)
                            : decision.waits().isEmpty() ? null : staging.closedUntil());
            return write.apply(decision.write());
        } finally {
            rollouts.release(wanted.className(), settings.namespace());
        }
    }

    /** When the maintenance window opens next; null if it is open or there is none. An invalid window never opens. */
    public static @Nullable Instant closedUntil(ReconcileContext context, DatabaseSettings settings) {
        var opening = new AtomicReference<@Nullable Instant>(Instant.parse("9999-01-01T00:00:00Z"));
        context.attempt(
                ConditionType.MAINTENANCE,
                settings.namespace(),
                () -> opening.set(MaintenanceWindow.of(settings.maintenance().timing())
                        .flatMap(window -> window.closedUntil(context.now()))
                        .orElse(null)));
        return opening.get();
    }

    private boolean isBackedUp(ReconcileContext context, Cluster running, TenantArchive archive) {
        return BackupValidation.of(kube.caches(), running, archive, context.now())
                        .newestValid()
                        .isPresent()
                && !Objects.equals(ClusterFacts.of(running).archiving(), false);
    }

    private boolean isDown(ReconcileContext context, ClusterFacts facts) {
        return facts.phase() == ClusterPhase.DISK_FULL
                || (facts.readyInstances() == 0
                        && Stream.of(Reason.CLUSTER_NOT_READY, Reason.INSTANCES_NOT_READY)
                                .map(reason -> context.waits().since(facts.namespace(), reason))
                                .anyMatch(since -> context.now().isAfter(since.plus(timeouts.queue()))));
    }

    private RolloutRecord trackRestart(
            ReconcileContext context, RolloutRecord record, ClusterFacts cluster, Rollout rules) {
        if (record.changedAt() == null) {
            return record;
        }
        if (cluster.hibernated() || hasRestarted(cluster, record)) {
            Duration soak = Times.duration(requireNonNullElse(rules.soak(), "1m"));
            RolloutRecord next = record.back(soak, context.now());
            context.recheckAt(next.soakedAt(soak));
            return next;
        }
        String message = "the database is restarting to apply a change of the class " + record.className();
        Finding restarting = Finding.pending(ConditionType.MAINTENANCE, Reason.RESTARTING, message)
                .withTimeLimit(timeouts.restart().multipliedBy(cluster.instances()));
        context.add(cluster.namespace(), restarting);
        context.recheckIn(POLL);
        return record.withBackAt(null);
    }

    private boolean hasRestarted(ClusterFacts cluster, RolloutRecord record) {
        Instances instances = ClusterObjects.instances(kube.live(), cluster);
        // CNPG waits for every pod to be ready before it replaces any, and these never will be.
        instances.pods().stream()
                .filter(pod -> record.mends() != null
                        && record.mends().equals(MetadataKeys.annotation(pod, Cnpg.RESTARTED_AT))
                        && !pod.isMarkedForDeletion()
                        && !InstanceFacts.of(pod).orElseThrow().ready())
                .forEach(kube.remover()::discard);
        return instances.allReadyAnd(
                pod -> Objects.equals(MetadataKeys.annotation(pod, Cnpg.RESTARTED_AT), cluster.restartToken()));
    }
}
