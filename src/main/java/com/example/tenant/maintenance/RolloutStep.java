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
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.settings.MaintenanceWindow;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.settings.SharedObjects;
import com.example.tenant.settings.TenantConventions;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Defers changes that would restart a database until they are allowed, and tracks a restart that its class caused. */
@Shell
public record RolloutStep(Kube kube, SharedObjects shared, Rollouts rollouts, Installation.GateTimeouts timeouts) {
    /** Changes of pods trigger no reconcile. */
    private static final Duration POLL = Duration.ofSeconds(3);

    /**
     * What the next write of the Cluster leaves out and adds.
     *
     * @param held the changes to the Cluster that must wait
     * @param annotations the roll-out's annotations to set on the Cluster
     */
    public record StagedWrite(List<SpecChange> deferred, boolean defersSidecar, Map<String, String> annotations) {
        public boolean isRecordedOn(Cluster cluster) {
            return !annotations.containsKey(MetadataKeys.ROLLOUT)
                    || Objects.equals(
                            annotations.get(MetadataKeys.ROLLOUT),
                            MetadataKeys.annotation(cluster, MetadataKeys.ROLLOUT));
        }
    }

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
        RolloutRecord record =
                trackRestart(context, stored, wanted.wave(), running, RolloutScheduler.rulesOf(postgresClass));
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
                ClusterFacts.of(running),
                record,
                hasWindow,
                closedUntil(context, settings),
                all.isEmpty() || archive == null || isBackedUp(context, running, archive),
                isDown(context, running));
        try {
            return write.apply(stage(context, settings, postgresClass, staging, running, leaving));
        } finally {
            rollouts.release(wanted.className(), settings.namespace());
        }
    }

    private StagedWrite stage(
            ReconcileContext context,
            DatabaseSettings settings,
            PostgresClass postgresClass,
            RestartTiming staging,
            Cluster running,
            boolean leaving) {
        MaintenanceSettings wanted = settings.maintenance();
        RolloutRecord record = staging.record();
        List<SpecChange> held = new ArrayList<>();
        if (!staging.mayRestartAtOnce()) {
            staging.tenantWait()
                    .ifPresent(wait -> defer(
                            context,
                            settings,
                            staging,
                            staging.ofTenant().stream()
                                    .filter(change -> !staging.mayFixBackups(change))
                                    .toList(),
                            wait,
                            held));
        }
        Optional<RestartTiming.Wait> wait = Optional.empty();
        if (!staging.ofClass().isEmpty() && !staging.mayRestartAtOnce()) {
            RolloutMember member = requireNonNull(RolloutMember.of(running));
            wait = leaving
                    ? Optional.of(new RestartTiming.Wait(Reason.LEAVING, "the database's removal to be cancelled"))
                    : staging.classWait()
                            .or(() -> rollouts.admit(postgresClass, member)
                                    ? Optional.empty()
                                    : Optional.of(RestartTiming.waitForTurn(wanted.className())));
            wait.ifPresent(why -> defer(context, settings, staging, staging.ofClass(), why, held));
        }
        String token = staging.cluster().restartToken();
        if (wait.isEmpty()) {
            // The roll-out does not wait for a database that is hibernated or has never started.
            boolean restarts = !staging.ofClass().isEmpty()
                    && staging.cluster().everHadPrimary()
                    && !staging.cluster().hibernated();
            token = restarts ? context.now().toString() : token;
            record = restarts
                    ? new RolloutRecord(
                            wanted.className(),
                            wanted.revision(),
                            wanted.wave(),
                            token,
                            null,
                            record.backAt() == null ? record.changedAt() : null)
                    : record.withClassName(wanted.className())
                            .withRevision(wanted.revision())
                            .withWave(wanted.wave());
            context.recheckAt(restarts ? context.now().plus(POLL) : null);
        }
        Map<String, String> annotations = new TreeMap<>(Map.of(MetadataKeys.ROLLOUT, record.text()));
        if (record.changedAt() != null && token != null) {
            // CNPG copies this to each new pod. Nothing in the Cluster's status shows which pods have the change.
            annotations.put(Cnpg.RESTARTED_AT, token);
        }
        return new StagedWrite(
                held.stream()
                        .filter(change -> !RestartingChanges.isOfSidecar(change))
                        .toList(),
                held.stream().anyMatch(RestartingChanges::isOfSidecar),
                annotations);
    }

    private static void defer(
            ReconcileContext context,
            DatabaseSettings settings,
            RestartTiming staging,
            List<SpecChange> waiting,
            RestartTiming.Wait wait,
            List<SpecChange> held) {
        if (!waiting.isEmpty()) {
            held.addAll(waiting);
            context.pending(
                    ConditionType.MAINTENANCE,
                    settings.namespace(),
                    wait.reason(),
                    "a restart (" + RestartingChanges.text(waiting) + ") waits for " + wait.what());
            context.recheckAt(staging.closedUntil());
        }
    }

    /** When the maintenance window opens next; null if it is open or there is none. An invalid window never opens. */
    static @Nullable Instant closedUntil(ReconcileContext context, DatabaseSettings settings) {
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

    private boolean isDown(ReconcileContext context, Cluster running) {
        ClusterFacts facts = ClusterFacts.of(running);
        return facts.phase() == ClusterPhase.DISK_FULL
                || (facts.readyInstances() == 0
                        && Stream.of(Reason.CLUSTER_NOT_READY, Reason.INSTANCES_NOT_READY)
                                .map(reason -> context.waits()
                                        .since(running.getMetadata().getNamespace(), reason))
                                .anyMatch(since -> context.now().isAfter(since.plus(timeouts.queue()))));
    }

    /** Updates the record: sets backAt when the database is ready again, and clears changedAt after the soak time. */
    private RolloutRecord trackRestart(
            ReconcileContext context, RolloutRecord record, int wave, Cluster running, Rollout rules) {
        String changedAt = record.changedAt();
        String backAt = null;
        if (changedAt != null) {
            ClusterFacts facts = ClusterFacts.of(running);
            if (facts.hibernated() || hasRestarted(facts, record)) {
                backAt = requireNonNullElse(record.backAt(), context.now().toString());
                Instant soaked = requireNonNullElse(Times.instant(backAt), Instant.EPOCH)
                        .plus(Times.duration(requireNonNullElse(rules.soak(), "1m")));
                changedAt = context.now().isBefore(soaked) ? changedAt : null;
                context.recheckAt(changedAt == null ? null : soaked);
            } else {
                context.report()
                        .add(Finding.pending(
                                        ConditionType.MAINTENANCE,
                                        Reason.RESTARTING,
                                        "the database is restarting to apply a change of the class "
                                                + record.className())
                                .withTimeLimit(timeouts.restart().multipliedBy(facts.instances()))
                                .in(running.getMetadata().getNamespace()));
                context.recheckIn(POLL);
            }
        }
        return new RolloutRecord(
                record.className(),
                record.revision(),
                wave,
                changedAt,
                changedAt == null ? null : backAt,
                backAt == null ? record.mends() : null);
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
