package com.example.tenant.database;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Sql;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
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
@Shell
public record ReplicationSlotStep(Kube kube, QueryJobs queryJobs) {
    private static final Duration RECHECK_INTERVAL = Duration.ofMinutes(15);
    /** Records the slots on the desired Cluster, and limits their WAL while one is idle. That needs no restart. */
    public void run(ReconcileContext context, DatabaseSettings settings, Cluster running, Cluster desired) {
        String namespace = settings.namespace();
        Map<String, ReplicationSlot> slots = new TreeMap<>();
        Map<String, String> idle = new TreeMap<>();
        List<Job> asked = new ArrayList<>();
        ReplicationSlot.recordedOn(running).forEach(slot -> slots.put(slot.name(), slot));
        Set<String> undeclared = new TreeSet<>(slots.keySet());
        for (EnvironmentSettings subscriber : context.environments()) {
            for (Sql.SubscriptionEntry entry : subscriber.hasDatabase()
                    ? Optionals.orEmpty(subscriber.postgres().subscriptions())
                    : List.<Sql.SubscriptionEntry>of()) {
                if (settings.id().environment().equals(entry.source().environment())) {
                    recordSlot(subscriber, entry, slots, idle).ifPresent(undeclared::remove);
                }
            }
        }
        for (String name : undeclared) {
            ReplicationSlot slot = requireNonNull(slots.get(name));
            idle.put(name, "its subscription in " + slot.environment() + " was removed from the Tenant");
            context.attempt(
                    ConditionType.REPLICATION,
                    namespace,
                    () -> release(context, settings, running, slot, asked)
                            .ifPresentOrElse(why -> idle.put(name, why), () -> {
                                idle.remove(name);
                                slots.remove(name);
                            }));
        }
        context.attempt(
                ConditionType.REPLICATION,
                namespace,
                () -> queryJobs.prune(namespace, ReplicationJobs.RELEASE_SLOT, asked));

        Map<String, String> parameters = desired.getSpec().getPostgresql().getParameters();
        if (idle.keySet().stream()
                .anyMatch(name -> requireNonNull(slots.get(name)).seenInUse())) {
            Quantity walVolume = ExtraVolumes.sizeOf(
                            Json.tree(running.getSpec()).path(ExtraVolumes.WAL))
                    .orElseGet(() -> new Quantity(desired.getSpec().getStorage().getSize()));
            parameters.putIfAbsent(ReplicationSlot.CAP, ReplicationSlot.capFor(walVolume));
        }
        if (!slots.isEmpty()) {
            desired.getMetadata().getAnnotations().put(MetadataKeys.SLOTS, Json.write(slots.values()));
        }
        String cap = parameters.getOrDefault(ReplicationSlot.CAP, "-1");
        idle.forEach((name, why) -> report(
                context,
                namespace,
                "the replication slot " + name + " retains WAL "
                        + (cap.equals("-1")
                                ? "without limit, until postgres.parameters sets " + ReplicationSlot.CAP
                                : "up to " + cap + ", beyond which the slot is invalidated")
                        + ", because " + why));
        settings.subscriptions().stream()
                .filter(entry -> settings.hibernated() && entry.source().host() != null)
                .forEach(entry -> report(
                        context,
                        namespace,
                        "the slot of the subscription " + entry.name() + " retains WAL at "
                                + entry.source().host() + " while this database is hibernated; set "
                                + ReplicationSlot.CAP
                                + " there"));
    }

    private static void report(ReconcileContext context, String namespace, String message) {
        context.failure(ConditionType.REPLICATION, namespace, Reason.SLOT_IDLE, message);
    }

    /** Returns the name of the subscription's slot, unless another subscriber's slot has that name. */
    private Optional<String> recordSlot(
            EnvironmentSettings subscriber,
            Sql.SubscriptionEntry entry,
            Map<String, ReplicationSlot> slots,
            Map<String, String> idle) {
        EnvironmentId id = subscriber.id();
        boolean hibernated = Optionals.isTrue(subscriber.postgres().hibernated());
        boolean applied = kube.caches().in(Subscription.class, id.namespace()).stream()
                .anyMatch(stored -> entry.name().equals(stored.getSpec().getName())
                        && stored.getStatus() != null
                        && Optionals.isTrue(stored.getStatus().getApplied()));
        Cluster cluster = kube.caches().get(Cluster.class, id.namespace(), subscriber.clusterName());
        boolean inUse = applied && !hibernated && cluster != null;
        ReplicationSlot slot = ReplicationSlot.of(id, cluster, entry, inUse).orElse(null);
        if (slot == null) {
            return Optional.empty();
        }
        if (inUse) {
            slots.put(slot.name(), slot);
            return Optional.of(slot.name());
        }
        boolean isItsOwn = Optional.ofNullable(slots.get(slot.name()))
                .map(noted -> cluster == null ? noted.namespace().equals(id.namespace()) : noted.isUsableBy(cluster))
                .orElse(applied);
        if (!isItsOwn) {
            return Optional.empty();
        }
        slots.putIfAbsent(slot.name(), slot);
        idle.put(
                slot.name(),
                "its subscriber " + id.environment() + (hibernated ? " is hibernated" : " is not using it"));
        return Optional.of(slot.name());
    }

    /** Returns why the slot still exists. It is dropped only once the database that subscribed has been removed. */
    private Optional<String> release(
            ReconcileContext context,
            DatabaseSettings settings,
            Cluster publisher,
            ReplicationSlot slot,
            List<Job> asked) {
        boolean orphaned = Stream.of(kube.caches(), kube.live())
                .allMatch(view ->
                        view.in(Cluster.class, slot.namespace()).stream().noneMatch(slot::isUsableBy));
        var answer = new QueryJobs.QueryJobResult(false, null);
        if (QueryJobs.canRunJobs(publisher)) {
            Job job = ReplicationJobs.releaseSlot(settings.id(), publisher, slot, orphaned);
            answer = queryJobs.runOrPoll(context, job, orphaned ? QueryJobs.RETRY : RECHECK_INTERVAL);
            if (answer.succeeded()) {
                return Optional.empty();
            }
            asked.add(job);
        }
        if (orphaned) {
            return Optional.of("its subscriber " + slot.environment() + " has gone; "
                    + (answer.failure() == null ? "it is being dropped" : "dropping it failed: " + answer.failure()));
        }
        return Optional.of("its subscription in " + slot.environment()
                + " was removed from the Tenant; add it again, or call pg_drop_replication_slot on this database");
    }
}
