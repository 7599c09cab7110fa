package com.example.tenant.maintenance;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Rollout;
import com.example.tenant.api.Tenant;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Notice;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.Lifetimes;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Hands out each class's roll-out slots. Only the queue and the slots reserved before a write are kept in memory. */
@Shell
public final class Rollouts {
    private final Kube kube;
    private final Duration patience;
    private final Consumer<String> wakeTenant;
    private final Consumer<String> wakeClass;
    private final Set<String> promised = new HashSet<>();

    /** By class, then by namespace, in order of arrival. */
    private final Map<String, Map<String, Member>> waiting = new HashMap<>();

    public Rollouts(Kube kube, Duration patience, Consumer<String> wakeTenant, Consumer<String> wakeClass) {
        this.kube = kube;
        this.patience = patience;
        this.wakeTenant = wakeTenant;
        this.wakeClass = wakeClass;
    }

    public Turns turnsOf(PostgresClass postgresClass) {
        String name = postgresClass.getMetadata().getName();
        return new Turns(
                kube.caches().summaries(Cluster.class, Member.class).stream()
                        .filter(member -> member.className().equals(name))
                        .toList(),
                ClassRevision.digest(ClassRevision.of(postgresClass.getSpec())),
                Turns.rulesOf(postgresClass),
                this::isTended,
                patience,
                Instant.now());
    }

    private boolean isTended(Member member) {
        try {
            Tenant tenant = kube.caches().get(Tenant.class, null, member.tenant());
            return tenant != null
                    && !tenant.isMarkedForDeletion()
                    && Lifetimes.living(tenant, Instant.now()).stream()
                            .anyMatch(
                                    environment -> environment.id().namespace().equals(member.namespace())
                                            && environment.hasDatabase()
                                            && environment.className().equals(member.className()));
        } catch (Problem unreadable) {
            return true;
        }
    }

    /** Reserves a slot, to {@link #release} after the write. On false, the Tenant is queued and woken for its turn. */
    synchronized boolean admit(PostgresClass postgresClass, Member member) {
        Map<String, Member> queue = waiting.computeIfAbsent(member.className(), name -> new LinkedHashMap<>());
        if (turnsOf(postgresClass).next(List.of(member), promised).isEmpty()) {
            queue.put(member.namespace(), member);
            return false;
        }
        queue.remove(member.namespace());
        promised.add(member.namespace());
        return true;
    }

    /** Ends the reservation once the Cluster's write has succeeded or failed, and wakes the class. */
    synchronized void release(String className, String namespace) {
        promised.remove(namespace);
        wakeClass.accept(className);
    }

    /** Wakes the Tenants that are next, and writes the class's status. Returns whether the roll-out is unfinished. */
    public boolean advance(PostgresClass postgresClass) {
        Turns turns = turnsOf(postgresClass);
        takeNext(postgresClass.getMetadata().getName(), turns).forEach(member -> wakeTenant.accept(member.tenant()));
        Rollout.Progress progress = turns.progress();
        Rollout.Progress before = postgresClass.getStatus() == null
                ? null
                : postgresClass.getStatus().rollout();
        if (before == null ? progress.phase() != Rollout.Phase.COMPLETE : !before.equals(progress)) {
            postgresClass.setStatus(new PostgresClass.State(progress));
            kube.writer().updateStatus(postgresClass);
            if (progress.phase() == Rollout.Phase.HALTED
                    && (before == null || before.phase() != Rollout.Phase.HALTED)) {
                kube.events()
                        .record(
                                postgresClass,
                                new Notice(
                                        true,
                                        "RolloutHalted",
                                        progress.message() + "; revert the class, or fix that database"));
            }
        }
        return progress.waiting() != null;
    }

    private synchronized List<Member> takeNext(String className, Turns turns) {
        Map<String, Member> queue = waiting.getOrDefault(className, new HashMap<>());
        List<Member> next = turns.next(List.copyOf(queue.values()), promised);
        next.forEach(member -> queue.remove(member.namespace()));
        return next;
    }
}
