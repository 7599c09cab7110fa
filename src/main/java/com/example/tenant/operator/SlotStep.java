package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Sql;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.ReplicationJobs;
import com.example.tenant.postgres.Slot;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps the slots that the tenant's subscriptions have made from filling their publisher's volume with WAL. */
record SlotStep(Kube kube, Errands errands) {
    private static final Duration LOOK_AGAIN = Duration.ofMinutes(15);
    /** Notes the slots on the desired Cluster, and caps their WAL while one is idle. A reload applies that. */
    void run(Pass pass, DatabaseSettings settings, Cluster running, Cluster desired) {
        String namespace = settings.site().namespace();
        Map<String, Slot> slots = new TreeMap<>();
        Map<String, String> idle = new TreeMap<>();
        List<Job> asked = new ArrayList<>();
        Slot.notedOn(running).forEach(slot -> slots.put(slot.name(), slot));
        Set<String> undeclared = new TreeSet<>(slots.keySet());
        for (EnvironmentSettings subscriber : pass.environments) {
            for (Sql.SubscriptionEntry entry : subscriber.hasDatabase()
                    ? Optionals.orEmpty(subscriber.postgres().subscriptions())
                    : List.<Sql.SubscriptionEntry>of()) {
                if (settings.site().environment().equals(entry.source().environment())) {
                    note(subscriber, entry, slots, idle).ifPresent(undeclared::remove);
                }
            }
        }
        for (String name : undeclared) {
            Slot slot = requireNonNull(slots.get(name));
            idle.put(name, "its subscription in " + slot.environment() + " has left the Tenant");
            pass.attempt(
                    Aspect.REPLICATION,
                    namespace,
                    () -> release(pass, settings, running, slot, asked)
                            .ifPresentOrElse(why -> idle.put(name, why), () -> {
                                idle.remove(name);
                                slots.remove(name);
                            }));
        }
        pass.attempt(
                Aspect.REPLICATION, namespace, () -> errands.prune(namespace, ReplicationJobs.RELEASE_SLOT, asked));

        Map<String, String> parameters = desired.getSpec().getPostgresql().getParameters();
        if (idle.keySet().stream()
                .anyMatch(name -> requireNonNull(slots.get(name)).seenInUse())) {
            parameters.putIfAbsent(
                    Slot.CAP,
                    Slot.capFor(new Quantity(desired.getSpec().getStorage().getSize())));
        }
        if (!slots.isEmpty()) {
            desired.getMetadata().getAnnotations().put(Marks.SLOTS, Json.write(slots.values()));
        }
        String cap = parameters.getOrDefault(Slot.CAP, "-1");
        idle.forEach((name, why) -> report(
                pass,
                namespace,
                "the replication slot " + name + " holds WAL "
                        + (cap.equals("-1")
                                ? "without limit, until parameters has " + Slot.CAP
                                : "up to " + cap + ", beyond which it is lost")
                        + ", because " + why));
        settings.subscriptions().stream()
                .filter(entry -> settings.hibernated() && entry.source().host() != null)
                .forEach(entry -> report(
                        pass,
                        namespace,
                        "the slot of the subscription " + entry.name() + " holds WAL at "
                                + entry.source().host() + " while this database is hibernated; set " + Slot.CAP
                                + " there"));
    }

    private static void report(Pass pass, String namespace, String message) {
        pass.report.add(Finding.failed(Aspect.REPLICATION, "SlotIdle", message).in(namespace));
    }

    /** Returns the name of the subscription's slot, unless another's of that name is in its way. */
    private Optional<String> note(
            EnvironmentSettings subscriber,
            Sql.SubscriptionEntry entry,
            Map<String, Slot> slots,
            Map<String, String> idle) {
        Site site = subscriber.site();
        boolean hibernated = Optionals.isTrue(subscriber.postgres().hibernated());
        boolean applied = kube.caches().in(Subscription.class, site.namespace()).stream()
                .anyMatch(stored -> entry.name().equals(stored.getSpec().getName())
                        && stored.getStatus() != null
                        && Optionals.isTrue(stored.getStatus().getApplied()));
        Cluster cluster = kube.caches().get(Cluster.class, site.namespace(), subscriber.clusterName());
        boolean inUse = applied && !hibernated && cluster != null;
        return Slot.of(site, cluster, entry, inUse)
                .filter(slot -> inUse
                        || Optional.ofNullable(slots.get(slot.name()))
                                .map(noted -> cluster == null
                                        ? noted.namespace().equals(site.namespace())
                                        : noted.isUsableBy(cluster))
                                .orElse(applied))
                .map(slot -> {
                    if (inUse) {
                        slots.put(slot.name(), slot);
                    } else {
                        slots.putIfAbsent(slot.name(), slot);
                        idle.put(
                                slot.name(),
                                "its subscriber " + site.environment()
                                        + (hibernated ? " is hibernated" : " is not following it"));
                    }
                    return slot.name();
                });
    }

    /** Returns why the slot is still there. It is dropped only once the database that subscribed has gone. */
    private Optional<String> release(
            Pass pass, DatabaseSettings settings, Cluster publisher, Slot slot, List<Job> asked) {
        boolean orphaned = Stream.of(kube.caches(), kube.live())
                .allMatch(view -> Stream.ofNullable(view.get(Cluster.class, slot.namespace(), settings.clusterName()))
                        .noneMatch(slot::isUsableBy));
        var answer = new Errands.Answer(false, null);
        if (Errands.mayRunBeside(publisher)) {
            Job job = ReplicationJobs.releaseSlot(settings.site(), publisher, slot, orphaned);
            answer = errands.ask(pass, job, orphaned ? Errands.RETRY : LOOK_AGAIN);
            if (answer.succeeded()) {
                return Optional.empty();
            }
            asked.add(job);
        }
        return Optional.of(
                orphaned
                        ? "its subscriber " + slot.environment() + " has gone; "
                                + (answer.failure() == null
                                        ? "it is being dropped"
                                        : "dropping it failed: " + answer.failure())
                        : "its subscription in " + slot.environment()
                                + " has left the Tenant; put that back, or call pg_drop_replication_slot here");
    }
}
