package com.example.tenant.app;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.backup.SecretOwners;
import com.example.tenant.database.HealthWatch;
import com.example.tenant.database.Passwords;
import com.example.tenant.drill.DrillLifecycle;
import com.example.tenant.drill.DrillObjects;
import com.example.tenant.drill.DrillSteps;
import com.example.tenant.drill.ScratchSetup;
import com.example.tenant.drill.VerificationStep;
import com.example.tenant.drill.Verifications;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.MoveStep;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.maintenance.VolumeGauges;
import com.example.tenant.migration.Migration;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.reconcile.EnvironmentQueues;
import com.example.tenant.reconcile.Retries;
import com.example.tenant.reconcile.Telemetry;
import com.example.tenant.reconcile.TenantSteps;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.removal.execute.ErasureStep;
import com.example.tenant.removal.execute.FormerLocationStep;
import com.example.tenant.removal.execute.ReleaseStep;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.SourceAccess;
import com.example.tenant.selfservice.CopySteps;
import com.example.tenant.selfservice.NamespaceCopies;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.tenancy.CapacityLedger;
import com.example.tenant.tenancy.CnpgLocator;
import com.example.tenant.util.FairLimiter;
import com.example.tenant.util.Json;
import com.example.tenant.vault.WorkerScale;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator, wired together. It owns the client that it is given. */
public final class TenantOperator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TenantOperator.class);
    private static final int THREADS = 16;
    /** A periodic pass makes up for missed events. It reads the caches, so it costs no request. */
    private static final Duration RESYNC = Duration.ofMinutes(10);

    private final KubernetesClient client;
    private final Installation installation;
    private final Caches caches;
    private final Kube kube;
    private final ChangeRouter router;
    private final FairLimiter verifying;
    private final Endpoints endpoints;
    private final StoreServices stores;
    private final TenantWiring wiring;
    private final ReconcileTrigger<PostgresClass> classes = new ReconcileTrigger<>();
    private final Operator sdk;
    private final ReconcileTrigger<Tenant> tenants = new ReconcileTrigger<>();
    private final ReconcileTrigger<RestoreDrill> drills = new ReconcileTrigger<>();
    private final ReconcileTrigger<TenantArchive> archives = new ReconcileTrigger<>();
    private final EnvironmentQueues queues = new EnvironmentQueues(tenants::wake);
    private final NamespaceQueue copies = new NamespaceQueue();
    private final NamespaceQueue scaling = new NamespaceQueue();
    private final WorkerScale workers;
    private final Retries retries = new Retries();
    private final Telemetry telemetry = new Telemetry();
    private final Probes probes = new Probes(this::deadWatches);

    public TenantOperator(
            KubernetesClient client, Installation installation, CloudIdentity identity, InstantSource clock) {
        this.client = client;
        this.installation = installation;
        this.verifying = new FairLimiter(Math.max(1, installation.concurrentDrills() / 2), archives::wake);
        this.caches = new Caches(
                client,
                TenantConventions.INSTANCE,
                CachedKinds.ownSecrets(installation.namespace()),
                CachedKinds.REQUIRED,
                CachedKinds.OPTIONAL,
                this::changed);
        this.kube = Kube.of(client, caches, TenantConventions.INSTANCE, clock);
        this.workers = new WorkerScale(kube, installation, () -> scaling.wake(installation.namespace()));
        var shared = new SharedObjects(caches);
        this.router = new ChangeRouter(caches, shared, this::wakeForChange, drills, archives, classes, copies::wake);
        this.stores =
                StoreServices.of(kube, installation, identity, this::wakeForChange, archives::wake, router::inspected);
        this.wiring = new TenantWiring(
                kube,
                installation,
                shared,
                stores,
                new CnpgLocator(kube, installation.network()),
                new CapacityLedger(installation.capacity()),
                new FairLimiter(installation.concurrentRemovals(), tenants::wake),
                new Rollouts(kube, installation.timeouts().restart(), this::wakeForChange, classes::wake),
                new VolumeGauges(installation.volumeCheckInterval(), clock),
                new HealthWatch(caches, installation.volumeCheckInterval(), this::wakeForChange),
                new SecretOwners(caches),
                new Migration(kube, shared, stores.installation()),
                telemetry::waived,
                copies::wake);
        this.endpoints = new Endpoints(
                new InetSocketAddress(installation.httpHost(), installation.httpPort()),
                probes,
                clock,
                () -> telemetry.scrape(
                        caches.each(Tenant.class),
                        caches.each(TenantArchive.class),
                        caches.all(PostgresClass.class),
                        wiring.gauges().shares(),
                        kube.now()));
        this.sdk = new Operator(this::configure);
    }

    private void configure(ConfigurationServiceOverrider settings) {
        settings.withKubernetesClient(client)
                .withConcurrentReconciliationThreads(THREADS)
                .withCloseClientOnStop(false)
                .withUseSSAToPatchPrimaryResource(false)
                // Otherwise one failed watch would end the process.
                .withStopOnInformerErrorDuringStartup(false)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5));
    }

    /** Fills the caches, waits for leadership, and starts the controllers. */
    public void start(Runnable awaitLeadership) {
        LOG.info("Filling the caches from {}", client.getMasterUrl());
        caches.start();
        var setup = new ScratchSetup(
                kube, new SourceAccess(kube, wiring.shared(), installation), wiring.cnpg(), installation.namespace());
        var passwords = new Passwords(kube);
        var scratch = new ScratchCleanup(kube);
        var restore = new ClusterRestore(kube, stores.inspections());
        TenantSteps steps = wiring.steps(setup, passwords, scratch, restore);
        sdk.register(
                new TenantReconciler(kube, steps, queues, tenants, retries, telemetry),
                settings -> readingSharedCache(settings, Tenant.class));
        var drillSteps = new DrillSteps(kube, setup, passwords, restore);
        var lifecycle = new DrillLifecycle(
                kube,
                drillSteps,
                drill -> scratch.delete(new DrillObjects(drill).scratch()),
                drills::wake,
                installation.concurrentDrills());
        sdk.register(new DrillReconciler(caches, lifecycle, drills), TenantOperator::retrying);
        var verifications = new Verifications(installation.timeouts().retry().multipliedBy(6));
        var expiry = new ExpirySchedule(installation.erasureWarning());
        var erasure = new ErasureStep(
                kube, expiry, stores.erasures(), stores.installation(), installation.namespace(), this::wakeForChange);
        sdk.register(
                new ArchiveReconciler(
                        kube,
                        wiring.migration(),
                        new ArchiveUpkeep(kube, stores.installation()),
                        List.of(
                                new MoveStep(kube, installation.timeouts(), this::wakeForChange)::run,
                                stores.inspections()::advance,
                                stores.retention()::run,
                                new FormerLocationStep(kube, expiry, stores.formerErasures())::run,
                                new VerificationStep(kube, verifications, verifying)::run,
                                erasure::run,
                                new ReleaseStep(kube, new SecretKeeper(kube, installation.namespace()))::run),
                        archives,
                        this::wakeForChange),
                settings -> readingSharedCache(settings, TenantArchive.class));
        sdk.register(
                new RolloutReconciler(caches, wiring.rollouts(), classes),
                settings -> readingSharedCache(settings, PostgresClass.class));
        probes.setStarted(true);
        awaitLeadership.run();
        sdk.start();
        copies.start(new NamespaceCopies(kube, new CopySteps(kube, passwords, restore), scratch)::run);
        scaling.start(namespace -> workers.run());
        Set.copyOf(caches.summaries(DatabaseCopy.class, String.class)).forEach(copies::wake);
    }

    private static void retrying(ControllerConfigurationOverrider<?> settings) {
        settings.withReconciliationMaxInterval(RESYNC)
                .withRetry(new GenericRetry()
                        .withoutMaxAttempts()
                        .setInitialInterval(Retries.FIRST.toMillis())
                        .setIntervalMultiplier(2)
                        .setMaxInterval(Retries.LONGEST.toMillis()));
    }

    /**
     * For a reconciler that reads its object from the shared cache, which also reports its changes. The SDK's own cache
     * then holds only names and UIDs, and triggers a reconcile only for a new object.
     */
    private static <P extends HasMetadata> void readingSharedCache(
            ControllerConfigurationOverrider<P> settings, Class<P> type) {
        retrying(settings);
        settings.withItemStore(new ReducedStateItemStore<>(
                        ReducedStateItemStore.NAME_KEY_STATE, type, Json.SERIALIZATION, "metadata.uid"))
                .withGenerationAware(false)
                .withOnUpdateFilter((after, before) -> !after.getMetadata()
                        .getUid()
                        .equals(before.getMetadata().getUid()))
                .withInformerListLimit(100L);
    }

    private void wakeForChange(String tenant) {
        queues.invalidate(tenant);
        tenants.wake(tenant);
    }

    private List<String> deadWatches() {
        List<String> dead = new ArrayList<>(caches.deadWatches());
        if (sdk.getRuntimeInfo().isStarted() && !sdk.getRuntimeInfo().allEventSourcesAreHealthy()) {
            dead.add("a controller's informer");
        }
        return dead;
    }

    private void changed(Caches.Change change) {
        wiring.capacity().observe(change);
        workers.observe(change);
        if (CnpgLocator.isCnpgWebhook(change.object())) {
            wiring.cnpg().invalidate();
        }
        if (change.deleted() && change.object() instanceof Tenant tenant) {
            String name = tenant.name();
            wiring.slots().release(name);
            retries.reset(name);
            queues.forget(name);
            wiring.shared().forget(name);
            wiring.secretOwners().forget(name);
            wiring.migration().forget(name);
            stores.forgetTenant(name);
        }
        if (change.deleted() && change.object() instanceof TenantArchive archive) {
            stores.forgetArchive(archive.name());
            verifying.release(archive.name());
        }
        if (tenants.isRunning() || drills.isRunning() || archives.isRunning()) {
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
        // The SDK leaves this executor running. Its thread wakes every 10 ms and prevents garbage collection.
        sdk.getConfigurationService()
                .getExecutorServiceManager()
                .scheduledExecutorService()
                .shutdownNow();
        queues.close();
        copies.close();
        scaling.close();
        wiring.health().close();
        stores.close();
        caches.close();
        endpoints.close();
        client.close();
    }
}
