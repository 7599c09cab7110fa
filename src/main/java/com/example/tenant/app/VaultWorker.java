package com.example.tenant.app;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.history.HistoryQueries;
import com.example.tenant.k8s.CachedKind;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Names;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.reconcile.Telemetry;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.vault.Copier;
import com.example.tenant.vault.CopyTask;
import com.example.tenant.vault.FolderCopy;
import com.example.tenant.vault.Gateway;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker pod, wired together: it copies its share of the archives, serves restores from any, and answers history queries. The ready workers share
 * the archives by their names. Two that copy the same file for a moment do no harm. It owns the client that it is given.
 */
public final class VaultWorker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(VaultWorker.class);
    private static final int GATEWAY_THREADS = 16;
    private static final int WRITE_TRIES = 5;
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration TURN = Duration.ofSeconds(10);

    private final KubernetesClient client;
    private final Installation installation;
    private final String name;
    private final Caches caches;
    private final Kube kube;
    private final Copier copier;
    private final HistoryQueries queries;
    private final Probes probes;
    private final Endpoints endpoints;
    private final HttpServer gateway;
    private final ExecutorService gatewayThreads = Executors.newFixedThreadPool(GATEWAY_THREADS);
    private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor();
    private final Set<String> changedArchives = ConcurrentHashMap.newKeySet();
    private Set<String> workers = Set.of();

    /** {@code name} is that of its pod. */
    public VaultWorker(
            KubernetesClient client,
            Installation installation,
            String name,
            CloudIdentity identity,
            InstantSource clock) {
        this.client = client;
        this.installation = installation;
        this.name = name;
        String namespace = installation.namespace();
        var pods = new CachedKind.Selection(namespace, "app.kubernetes.io/name=" + Names.VAULT_WORKERS, Map.of());
        caches = new Caches(
                client,
                TenantConventions.INSTANCE,
                CachedKinds.ownSecrets(namespace),
                List.of(
                        new CachedKind<>(TenantArchive.class, CachedKind.Selection.ALL, "spec", "status"),
                        new CachedKind<>(HistoryQuery.class, CachedKind.Selection.ALL, "spec", "status: phase, at"),
                        new CachedKind<>(Pod.class, pods, "status.conditions: type, status")),
                List.of(),
                change -> {
                    if (change.object() instanceof TenantArchive archive) {
                        changedArchives.add(archive.name());
                    }
                });
        kube = Kube.of(client, caches, TenantConventions.INSTANCE, clock);
        Installation.InspectionTiming inspection = installation.inspectionTiming();
        var buckets = new CloudBuckets(identity, inspection.timeout());
        var secrets = new StoreSecrets(caches::sourceSecret);
        copier = new Copier(
                buckets,
                secrets,
                new FolderCopy.Timing(
                        installation.workers().interval(),
                        inspection.interval(),
                        inspection.walGrace(),
                        installation.timeouts().retry(),
                        TURN),
                clock,
                this::report);
        queries = new HistoryQueries(kube, buckets, secrets);
        probes = new Probes(caches::deadWatches);
        endpoints = new Endpoints(
                new InetSocketAddress(installation.httpHost(), installation.httpPort()),
                probes,
                clock,
                () -> Telemetry.scrape(copier.all()));
        gateway = Endpoints.server(
                "VAULT_PORT",
                new InetSocketAddress(
                        installation.httpHost(), installation.workers().gatewayPort()));
        gateway.createContext(
                "/", new Gateway(archive -> caches.get(TenantArchive.class, archive), buckets, secrets, clock));
        gateway.setExecutor(gatewayThreads);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A tick catches its failures.
    public void start() {
        caches.start();
        gateway.start();
        probes.setStarted(true);
        ticks.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            Set<String> ready = caches.in(Pod.class, installation.namespace()).stream()
                    .filter(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion())
                    .map(pod -> pod.getMetadata().getName())
                    .collect(Collectors.toSet());
            if (!ready.equals(workers)) {
                workers = ready;
                changedArchives.addAll(caches.names(TenantArchive.class));
            }
            for (String archive : List.copyOf(changedArchives)) {
                changedArchives.remove(archive);
                copier.assign(archive, Copier.isShareOf(name, workers, archive) ? tasksOf(archive) : List.of());
            }
            copier.startDueTurns();
            queries.advance(namespace -> Copier.isShareOf(name, workers, namespace));
        } catch (RuntimeException e) {
            LOG.error("Unexpected failure", e);
        }
    }

    private List<CopyTask> tasksOf(String archive) {
        try {
            return caches.find(TenantArchive.class, archive)
                    .map(found -> CopyTask.of(found, kube.now()))
                    .orElse(List.of());
        } catch (Problem unreadable) {
            LOG.warn("TenantArchive {}: {}", archive, Messages.printable(unreadable.getMessage()));
            return List.of();
        }
    }

    /** A status is written only while the archive still asks for that copy. */
    private void report(CopyTask task, CopyStatus status) {
        for (int attempt = 1; ; attempt++) {
            try {
                (attempt == 1 ? caches : kube.live())
                        .find(TenantArchive.class, task.archive())
                        .filter(archive -> CopyTask.of(archive, kube.now()).stream()
                                .anyMatch(wanted -> wanted.key().equals(task.key())))
                        .ifPresent(archive -> kube.writer()
                                .change(
                                        archive,
                                        Locations.withStatus(
                                                archive,
                                                task.location().objectStore(),
                                                known -> known.withCopy(status))));
                return;
            } catch (KubernetesClientException e) {
                if (!Clients.isConflict(e) || attempt == WRITE_TRIES) {
                    throw e;
                }
            }
        }
    }

    public int httpPort() {
        return endpoints.port();
    }

    @Override
    public void close() {
        ticks.shutdownNow();
        copier.close();
        queries.close();
        gateway.stop(0);
        gatewayThreads.shutdownNow();
        caches.close();
        endpoints.close();
        client.close();
    }
}
