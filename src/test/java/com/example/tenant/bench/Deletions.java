package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.cnpg.ClusterFacts;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Deletes tenants of one namespace in Final mode: a few one by one, then many at once. */
final class Deletions {
    private static final int SINGLY = 5;

    private final Fleet fleet;
    private final KubernetesClient admin;
    private final Map<String, Instant> moments = new ConcurrentHashMap<>();
    private final Map<String, Duration> backingUp = new ConcurrentHashMap<>();
    private final Set<String> shutOut = new HashSet<>();
    private volatile int mostShutOut;

    Deletions(Fleet fleet) {
        this.fleet = fleet;
        this.admin = fleet.rig.admin();
    }

    void measure(int count, Table table) {
        fleet.onboard(count + SINGLY + 1, List.of("prod"), true);
        fleet.rig.startCnpg();
        fleet.awaitBackedUp();
        for (Class<? extends HasMetadata> type : List.of(Namespace.class, Tenant.class)) {
            watch(type, (object, gone) -> {
                if (gone || object.isMarkedForDeletion()) {
                    moments.putIfAbsent(object.getMetadata().getName() + (gone ? " gone" : " going"), Instant.now());
                }
            });
        }
        watch(Backup.class, (backup, gone) -> {
            String uid = backup.getMetadata().getUid();
            Instant begun = moments.computeIfAbsent(uid, first -> Instant.now());
            if (backup.getStatus() != null
                    && "completed".equals(backup.getStatus().getPhase())
                    && moments.putIfAbsent(uid + " completed", Instant.now()) == null) {
                backingUp.merge(
                        backup.getMetadata().getNamespace(), Duration.between(begun, Instant.now()), Duration::plus);
            }
        });
        watch(Cluster.class, (cluster, gone) -> {
            shutOut.remove(cluster.getMetadata().getUid());
            if (!gone && ClusterFacts.of(cluster).gate().shutOut() != null) {
                shutOut.add(cluster.getMetadata().getUid());
            }
            mostShutOut = Math.max(mostShutOut, shutOut.size());
        });
        List<Duration> shares = IntStream.range(count, count + SINGLY)
                .mapToObj(this::ownShare)
                .sorted()
                .toList();
        table.row(
                "The operator's own share of a deletion",
                "under 2 s",
                "median %s, longest %s, of %d",
                shares.get(SINGLY / 2),
                shares.get(SINGLY - 1),
                SINGLY);
        atOnce(count, table);
    }

    /** Leaves out the backups and the namespace's clean-up. The stand-in's restart is still in it. */
    private Duration ownShare(int number) {
        String name = Fleet.name(number);
        backingUp.clear();
        Instant start = Instant.now();
        admin.resources(Tenant.class).withName(name).delete();
        fleet.await(() -> assertThat(moments).containsKeys(name + " gone", name + "-prod gone"));
        return Duration.between(start, moments.get(name + " gone"))
                .minus(Duration.between(moments.get(name + "-prod going"), moments.get(name + "-prod gone")))
                .minus(backingUp.get(name + "-prod"));
    }

    private void atOnce(int count, Table table) {
        RequestCounter.Counts mark = fleet.requests.now();
        Instant start = Instant.now();
        fleet.plain.inParallel(
                count,
                number -> admin.resources(Tenant.class)
                        .withName(Fleet.name(number))
                        .delete());
        try (var repairs = new Repairs(fleet)) {
            fleet.await(() -> {
                repairs.time(Fleet.name(count + SINGLY) + "-prod");
                assertThat(IntStream.range(0, count))
                        .allMatch(number -> moments.containsKey(Fleet.name(number) + " gone"));
            });
            table.row(
                    "Deleting %d tenants at once".formatted(count),
                    "10 final backups at a time; the others serve",
                    "at most %d databases refused clients at a time; all gone after %s, with %d requests each",
                    mostShutOut,
                    Duration.between(start, Instant.now()),
                    fleet.requests.since(mark).all() / count);
            table.row("Repair for another tenant meanwhile", "still served", "%s", repairs.summary());
        }
    }

    private <T extends HasMetadata> void watch(Class<T> type, BiConsumer<T, Boolean> changedOrGone) {
        admin.resources(type).inAnyNamespace().inform(new ResourceEventHandler<T>() {
            @Override
            public void onAdd(T object) {
                changedOrGone.accept(object, false);
            }

            @Override
            public void onUpdate(T before, T object) {
                onAdd(object);
            }

            @Override
            public void onDelete(T object, boolean stateUnknown) {
                changedOrGone.accept(object, true);
            }
        });
    }
}
