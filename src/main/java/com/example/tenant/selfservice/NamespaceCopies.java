package com.example.tenant.selfservice;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.settings.SelfServiceSettings;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reconciles all DatabaseCopies of a namespace together: assigns slots, expires copies and deletes leftovers. */
@Shell
public final class NamespaceCopies {
    /** After this many writes the namespace is requeued, so that other namespaces are not starved. */
    private static final int MAX_WRITES_PER_RUN = 20;

    /** Neither a failed pod nor freed quota triggers a reconcile. */
    private static final Duration POLL = Duration.ofSeconds(5);

    private static final Duration POLL_WHILE_HEALTHY = Duration.ofSeconds(30);

    /** Quota usage lags behind a deleted pod, so a shortage must last this long before a copy is evicted. */
    private static final Duration SHORTAGE_GRACE_PERIOD = Duration.ofSeconds(8);

    private final Kube kube;
    private final CopySteps steps;
    private final ScratchCleanup scratch;
    private final Map<String, Instant> shortageSince = new ConcurrentHashMap<>();

    public NamespaceCopies(Kube kube, CopySteps steps, ScratchCleanup scratch) {
        this.kube = kube;
        this.steps = steps;
        this.scratch = scratch;
    }

    /** Returns when to run again. Calls for the same namespace must not overlap. */
    public Optional<Duration> run(String namespace) {
        var turn = new NamespaceRun(namespace);
        turn.run();
        return turn.rechecks.stream().min(Comparator.naturalOrder()).map(time -> Duration.between(kube.now(), time));
    }

    private final class NamespaceRun {
        private final String namespace;
        private final Instant now = kube.now();
        private final List<Instant> rechecks = new ArrayList<>();
        private final Map<String, Cluster> clusters = new TreeMap<>();
        private final CopyRoster roster;
        private int writes;

        NamespaceRun(String namespace) {
            this.namespace = namespace;
            kube.caches().in(Cluster.class, namespace).stream()
                    .filter(CopyClusters::isCopy)
                    .forEach(cluster -> clusters.put(cluster.getMetadata().getName(), cluster));
            roster = CopyRoster.of(kube.caches().in(DatabaseCopy.class, namespace), clusters.values());
        }

        void run() {
            CopyContext home;
            try {
                home = CopyContext.of(kube, namespace);
            } catch (Problem unresolved) {
                withoutSettings();
                return;
            }
            Predicate<CopyObjects> mayRun = copy -> home.maxCopies() > 0 && now.isBefore(copy.expiry(home.maxAge()));
            deleteLeftovers(mayRun);
            evictIfQuotaIsShort(home, roster.firstToEvict(mayRun).orElse(null));
            int taken = 0;
            for (CopyObjects copy : roster.copies()) {
                Instant expiry = copy.expiry(home.maxAge());
                if (mayWrite() && !expire(copy, expiry)) {
                    boolean placed = roster.hasSlot(copy, taken, home.maxCopies());
                    CopyState state = CopyState.finalState(copy.request())
                            .orElseGet(() -> placed ? advance(home, copy) : home.noSlotState());
                    write(copy, state, expiry);
                    if (state.usesSlot()) {
                        taken++;
                        rechecks.add(state.reason() == Reason.READY ? expiry : now.plus(POLL));
                    } else if (clusters.containsKey(copy.clusterName())) {
                        // The copy has just reached a final state. The next run deletes its Cluster.
                        rechecks.add(now);
                    }
                }
            }
        }

        /** The Tenant's status reports the invalid settings. Running copies stay until their recorded expiry. */
        private void withoutSettings() {
            deleteLeftovers(copy -> true);
            for (CopyObjects copy : roster.copies()) {
                Instant expiry = requireNonNullElse(
                        Times.instant(DatabaseCopy.State.of(copy.request()).expiresAt()),
                        copy.expiry(SelfServiceSettings.NOTHING.maxAge()));
                if (mayWrite() && !expire(copy, expiry) && copy.request().getStatus() == null) {
                    String message = "the database's settings cannot be used; tell the platform team";
                    write(copy, new CopyState(Reason.WAITING, message), expiry);
                }
            }
        }

        private boolean mayWrite() {
            if (writes >= MAX_WRITES_PER_RUN) {
                rechecks.add(now);
            }
            return writes < MAX_WRITES_PER_RUN;
        }

        private void deleteLeftovers(Predicate<CopyObjects> mayRun) {
            Predicate<HasMetadata> leftOver = roster.leftovers(mayRun);
            // Secrets first: after a crash, only a remaining Cluster triggers this cleanup again.
            kube.applier().prune(namespace, leftOver, List.of(), List.of(Secret.class, Job.class));
            for (Cluster cluster : clusters.values().stream().filter(leftOver).toList()) {
                scratch.removeCopy(namespace, cluster.getMetadata().getName());
                clusters.remove(cluster.getMetadata().getName());
            }
        }

        private boolean expire(CopyObjects copy, Instant expiry) {
            if (now.isBefore(expiry)) {
                rechecks.add(expiry);
                return false;
            }
            writes++;
            kube.remover().discard(copy.request());
            return true;
        }

        /** Evicts the newest copy if the original lacks quota. */
        private void evictIfQuotaIsShort(CopyContext home, @Nullable CopyObjects newest) {
            Instant since = requireNonNullElse(shortageSince.remove(namespace), now);
            ClusterFacts original =
                    Optional.ofNullable(home.original()).map(ClusterFacts::of).orElse(null);

            if (newest == null || original == null || original.hibernated()) {
                return;
            }
            rechecks.add(now.plus(original.readyInstances() < original.instances() ? POLL : POLL_WHILE_HEALTHY));
            home.quota().shortageForOriginal().ifPresent(lack -> {
                if (now.isBefore(since.plus(SHORTAGE_GRACE_PERIOD))) {
                    shortageSince.put(namespace, since);
                    rechecks.add(now.plus(POLL));
                } else {
                    clusters.remove(newest.clusterName());
                    String message = "the copy was removed because the original database needed " + lack
                            + "; create another when enough quota is free";
                    write(newest, new CopyState(Reason.GAVE_WAY, message), newest.expiry(home.maxAge()));
                    rechecks.add(now);
                }
            });
        }

        private CopyState advance(CopyContext home, CopyObjects copy) {
            try {
                Cluster cluster = clusters.get(copy.clusterName());
                if (cluster != null) {
                    return steps.follow(home, copy, cluster);
                }
                CopyState state = steps.start(home, copy, List.copyOf(clusters.keySet()), now);
                kube.caches().find(Cluster.class, namespace, copy.clusterName()).stream()
                        .forEach(made -> clusters.put(copy.clusterName(), made));
                return state;
            } catch (KubernetesClientException e) {
                if (!Clients.isRefusal(e)) {
                    throw e;
                }
                return new CopyState(Reason.REQUEST_FAILED, Messages.cause(e));
            } catch (Problem problem) {
                return new CopyState(Reason.REQUEST_FAILED, problem.getMessage());
            }
        }

        private void write(CopyObjects copy, CopyState state, Instant expiry) {
            DatabaseCopy request = copy.request();
            DatabaseCopy.State status = state.status(copy, clusters.containsKey(copy.clusterName()), expiry, now);
            if (!status.equals(request.getStatus())) {
                writes++;
                request.setStatus(status);
                request.setMetadata(kube.writer().updateStatus(request).getMetadata());
            }
        }
    }
}
