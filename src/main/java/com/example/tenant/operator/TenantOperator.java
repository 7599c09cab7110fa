package com.example.tenant.operator;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.kube.Caches;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Installation;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator, wired together. It owns the client that it is given. */
public final class TenantOperator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TenantOperator.class);
    private static final int THREADS = 16;
    /** A pass from the caches costs no request, and makes up for an event that was missed. */
    private static final Duration RESYNC = Duration.ofMinutes(10);

    private final KubernetesClient client;
    private final Installation installation;
    private final Caches caches;
    private final Lookups lookups;
    private final Kube kube;
    private final CnpgLocator cnpg;
    private final ChangeRouter router;
    private final CapacityLedger capacity;
    private final RemovalSlots slots;
    private final Endpoints endpoints;
    private final Operator sdk;
    private final Trigger<Tenant> tenants = new Trigger<>();
    private final Trigger<RestoreDrill> drills = new Trigger<>();
    private final Retries retries = new Retries();
    private final Telemetry telemetry = new Telemetry();
    private final Probes probes = new Probes(this::deadWatches);

    public TenantOperator(KubernetesClient client, Installation installation) {
        this.client = client;
        this.installation = installation;
        this.capacity = new CapacityLedger(installation.capacity());
        this.slots = new RemovalSlots(installation.concurrentRemovals(), tenants::wake);
        this.caches = new Caches(client, installation.namespace(), this::changed);
        this.kube = Kube.of(client, caches);
        this.cnpg = new CnpgLocator(kube, installation.network());
        this.lookups = new Lookups(caches);
        this.router = new ChangeRouter(caches, lookups, tenants, drills);
        this.endpoints = new Endpoints(
                new InetSocketAddress(installation.httpHost(), installation.httpPort()),
                probes,
                () -> telemetry.scrape(caches.all(Tenant.class), Instant.now()));
        this.sdk = new Operator(this::configure);
    }

    private void configure(ConfigurationServiceOverrider settings) {
        settings.withKubernetesClient(client)
                .withConcurrentReconciliationThreads(THREADS)
                .withCloseClientOnStop(false)
                .withUseSSAToPatchPrimaryResource(false)
                // Or one failed watch would end the process.
                .withStopOnInformerErrorDuringStartup(false)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5));
    }

    /** Returns once the caches are filled and the controllers run. A standby waits between the two. */
    public void start(Runnable awaitLeadership) {
        LOG.info("Filling the caches from {}", client.getMasterUrl());
        caches.start();
        var errands = new Errands(kube);
        var diagnosis = new Diagnosis(kube.logs(), installation.patience());
        var stores = new StoreAccess(kube, lookups);
        var passwords = new Passwords(kube);
        var flush = new WalFlush(kube, installation.patience());
        var steps = new TenantSteps(
                kube,
                lookups,
                new AccessStep(kube, installation.allowedRoles()),
                new TenancySteps(kube, lookups, capacity, cnpg),
                new DatabaseStep(
                        kube,
                        lookups,
                        new ClusterCreation(kube, lookups, stores, passwords, flush),
                        new RestoreWatch(kube, lookups, stores),
                        stores,
                        passwords,
                        new SubscriptionStart(kube, errands),
                        new SlotStep(kube, errands),
                        diagnosis),
                new BackupStep(kube, installation, diagnosis),
                new AutoscalingStep(kube, lookups, installation.nodePools()),
                new ReplacementStep(kube, lookups, flush),
                new RemovalStep(
                        kube, installation.patience(), new GateActions(kube, telemetry), slots, stores, diagnosis),
                stores,
                new LocationWatch(kube));
        GenericRetry retry = new GenericRetry()
                .withoutMaxAttempts()
                .setInitialInterval(Retries.FIRST.toMillis())
                .setIntervalMultiplier(2)
                .setMaxInterval(Retries.LONGEST.toMillis());
        sdk.register(
                new TenantReconciler(kube, steps, tenants, retries, telemetry),
                settings -> settings.withRetry(retry)
                        .withReconciliationMaxInterval(RESYNC)
                        .withOnUpdateFilter(TenantReconciler::worthReconciling)
                        .withInformerListLimit(100L));
        sdk.register(
                new DrillReconciler(
                        kube, new DrillSteps(kube, stores, passwords, cnpg), drills, installation.concurrentDrills()),
                settings -> settings.withRetry(retry).withReconciliationMaxInterval(RESYNC));
        probes.setStarted(true);
        awaitLeadership.run();
        sdk.start();
    }

    private List<String> deadWatches() {
        List<String> dead = new ArrayList<>(caches.deadWatches());
        if (sdk.getRuntimeInfo().isStarted() && !sdk.getRuntimeInfo().allEventSourcesAreHealthy()) {
            dead.add("a controller's own");
        }
        return dead;
    }

    private void changed(Caches.Change change) {
        capacity.observe(change);
        if (CnpgLocator.concerns(change.object())) {
            cnpg.forget();
        }
        if (change.deleted() && change.object() instanceof Tenant tenant) {
            String name = tenant.getMetadata().getName();
            slots.release(name);
            retries.reset(name);
            lookups.forget(name);
            // A Tenant of the same name may already have taken its place, and must note its interests again.
            tenants.wake(name);
        }
        if (tenants.isRunning()) {
            router.route(change);
        }
    }

    public int httpPort() {
        return endpoints.port();
    }

    @Override
    public void close() {
        probes.setStarted(false);
        sdk.stop();
        caches.close();
        endpoints.close();
        client.close();
    }
}
