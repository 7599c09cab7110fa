package com.example.tenant.database;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InstanceMetrics;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.database.SqlState.ExpectedObject;
import com.example.tenant.k8s.Caches;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Polls each running primary's metrics in the background, and reconciles its Tenant when an object goes missing or
 * comes back. Metrics can be 30 seconds old, so an object is missing only if it is absent from two readings in a row.
 */
@Shell
public final class HealthWatch implements AutoCloseable {
    private static final int THREADS = 4;

    /** {@code state} is null until the metrics could be read. */
    public record Reading(@Nullable SqlState state, Set<ExpectedObject> absentNow, Set<ExpectedObject> missing) {
        static final Reading NONE = new Reading(null, Set.of(), Set.of());
    }

    private record Watched(String clusterUid, Set<ExpectedObject> expected, Reading last) {}

    private final Caches caches;
    private final Duration interval;
    private final Consumer<String> wakeTenant;
    private final Map<EnvironmentId, Watched> watched = new ConcurrentHashMap<>();
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(THREADS, Utils.daemonThreadFactory(HealthWatch.class));

    public HealthWatch(Caches caches, Duration interval, Consumer<String> wakeTenant) {
        this.caches = caches;
        this.interval = interval;
        this.wakeTenant = wakeTenant;
    }

    /** Returns the last reading, and keeps polling for as long as the Cluster runs. */
    public Reading watch(EnvironmentId id, Cluster cluster, Set<ExpectedObject> expected) {
        String uid = cluster.getMetadata().getUid();
        if (address(cluster).isEmpty()) {
            return Reading.NONE;
        }
        Watched current = watched.compute(id, (same, before) -> {
            if (before == null) {
                schedule(id, cluster.getMetadata().getName());
            }
            Reading last = before == null || !before.clusterUid().equals(uid) ? Reading.NONE : before.last();
            return new Watched(uid, expected, last);
        });
        return current.last();
    }

    private static Optional<String> address(@Nullable Cluster cluster) {
        return Optional.ofNullable(cluster)
                .filter(running -> !ClusterFacts.of(running).hibernated()
                        && ClusterFacts.of(running).gate().shutOut() == null)
                .flatMap(InstanceStatus::primaryAddress);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed reading is retried.
    private void schedule(EnvironmentId id, String cluster) {
        threads.schedule(() -> read(id, cluster), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void read(EnvironmentId id, String cluster) {
        try {
            String address =
                    address(caches.get(Cluster.class, id.namespace(), cluster)).orElse(null);
            if (address == null) {
                watched.remove(id);
                return;
            }
            SqlState.parse(InstanceMetrics.fetch(address)).ifPresent(state -> record(id, state));
        } catch (RuntimeException unreadable) {
            // Keep the last reading: an object stays missing until a later reading shows it.
        }
        schedule(id, cluster);
    }

    private void record(EnvironmentId id, SqlState state) {
        var changed = new AtomicBoolean();
        watched.computeIfPresent(id, (same, before) -> {
            Reading last = before.last();
            Set<ExpectedObject> lacking = before.expected().stream()
                    .filter(subject -> state.lacks(subject, last.state()))
                    .collect(Collectors.toSet());
            Set<ExpectedObject> missing =
                    lacking.stream().filter(last.absentNow()::contains).collect(Collectors.toSet());
            changed.set(last.state() == null || !missing.equals(last.missing()));
            return new Watched(before.clusterUid(), before.expected(), new Reading(state, lacking, missing));
        });
        if (changed.get()) {
            wakeTenant.accept(id.tenant());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
