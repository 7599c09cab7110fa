package com.example.tenant.maintenance;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Rollout;
import com.example.tenant.api.Tenant;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.Lifetimes;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Hands out each class's roll-out slots. Only the queue and the slots reserved before a write are kept in memory. */
@Shell
public final class Rollouts {
    private final Kube kube;
    private final Duration restartTimeout;
    private final Consumer<String> wakeTenant;
    private final Consumer<String> wakeClass;
    private final Set<String> reserved = new HashSet<>();

    /** By class, then by namespace, in order of arrival. */
    private final Map<String, Map<String, RolloutMember>> waiting = new HashMap<>();

    public Rollouts(Kube kube, Duration restartTimeout, Consumer<String> wakeTenant, Consumer<String> wakeClass) {
        this.kube = kube;
        this.restartTimeout = restartTimeout;
        this.wakeTenant = wakeTenant;
        this.wakeClass = wakeClass;
    }

    public RolloutScheduler schedulerFor(PostgresClass postgresClass) {
        String name = postgresClass.name();
        Map<String, RolloutMember.Staged> staged =
                kube.caches().summaries(DatabaseOperation.class, RolloutMember.Staged.class).stream()
                        .collect(Collectors.toMap(
                                RolloutMember.Staged::namespace,
                                one -> one,
                                (one, other) -> one.failure() != null ? one : other));
        return new RolloutScheduler(
                kube.caches().summaries(Cluster.class, RolloutMember.class).stream()
                        .filter(member -> member.className().equals(name))
                        .map(member -> member.with(staged.get(member.namespace())))
                        .toList(),
                ClassRevision.digest(ClassRevision.of(postgresClass.getSpec())),
                RolloutScheduler.rulesOf(postgresClass),
                this::isManaged,
                restartTimeout,
                kube.now());
    }

    private boolean isManaged(RolloutMember member) {
        try {
            Tenant tenant = kube.caches().get(Tenant.class, member.tenant());
            return tenant != null
                    && !tenant.isMarkedForDeletion()
                    && Lifetimes.unexpired(tenant, kube.now()).stream()
                            .anyMatch(environment -> environment.namespace().equals(member.namespace())
                                    && environment.hasDatabase()
                                    && environment.className().equals(member.className()));
        } catch (Problem unreadable) {
            return true;
        }
    }

    /** Reserves a slot, to {@link #release} after the write. On false, the Tenant is queued and woken for its turn. */
    public synchronized boolean admit(PostgresClass postgresClass, RolloutMember member) {
        Map<String, RolloutMember> queue = waiting.computeIfAbsent(member.className(), name -> new LinkedHashMap<>());
        if (schedulerFor(postgresClass).next(List.of(member), reserved).isEmpty()) {
            queue.put(member.namespace(), member);
            return false;
        }
        queue.remove(member.namespace());
        reserved.add(member.namespace());
        return true;
    }

    /** Ends the reservation once the Cluster's write has succeeded or failed, and wakes the class. */
    public synchronized void release(String className, String namespace) {
        reserved.remove(namespace);
        wakeClass.accept(className);
    }

    /** Wakes the Tenants that are next, and writes the class's status. Returns whether the roll-out is unfinished. */
    public boolean advance(PostgresClass postgresClass) {
        RolloutScheduler scheduler = schedulerFor(postgresClass);
        takeNext(postgresClass.name(), scheduler).forEach(member -> wakeTenant.accept(member.tenant()));
        Rollout.Progress progress = scheduler.progress();
        Rollout.Progress before = postgresClass.getStatus() == null
                ? null
                : postgresClass.getStatus().rollout();
        if (before == null ? progress.phase() != Rollout.Phase.COMPLETE : !before.equals(progress)) {
            postgresClass.setStatus(new PostgresClass.State(progress));
            kube.writer().updateStatus(postgresClass);
            if (progress.phase() == Rollout.Phase.HALTED
                    && (before == null || before.phase() != Rollout.Phase.HALTED)) {
                kube.warn(
                        postgresClass,
                        Reason.ROLLOUT_HALTED,
                        progress.message() + "; revert the class, or fix that database");
            }
        }
        return progress.waiting() != null;
    }

    private synchronized List<RolloutMember> takeNext(String className, RolloutScheduler scheduler) {
        Map<String, RolloutMember> queue = waiting.getOrDefault(className, new HashMap<>());
        List<RolloutMember> next = scheduler.next(List.copyOf(queue.values()), reserved);
        next.forEach(member -> queue.remove(member.namespace()));
        return next;
    }
}
