package com.example.tenant.app;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.k8s.Caches;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after each TenantArchive, whether or not its Tenant is still there. */
@ControllerConfiguration(name = "archive")
final class ArchiveReconciler implements Reconciler<TenantArchive> {
    private static final Logger LOG = LoggerFactory.getLogger(ArchiveReconciler.class);

    private final Caches caches;
    private final ArchiveUpkeep upkeep;
    /** Each returns when to come again. */
    private final List<Function<TenantArchive, Optional<Instant>>> steps;

    private final ReconcileTrigger<TenantArchive> trigger;
    private final Consumer<String> wakeTenant;

    ArchiveReconciler(
            Caches caches,
            ArchiveUpkeep upkeep,
            List<Function<TenantArchive, Optional<Instant>>> steps,
            ReconcileTrigger<TenantArchive> trigger,
            Consumer<String> wakeTenant) {
        this.caches = caches;
        this.upkeep = upkeep;
        this.steps = steps;
        this.trigger = trigger;
        this.wakeTenant = wakeTenant;
    }

    /** The shared cache has every archive already, so the SDK's own need hold only their names. */
    static ItemStore<TenantArchive> namesOnly() {
        return new ReducedStateItemStore<>(
                ReducedStateItemStore.NAME_KEY_STATE, TenantArchive.class, Json.SERIALIZATION);
    }

    @Override
    public List<EventSource<?, TenantArchive>> prepareEventSources(EventSourceContext<TenantArchive> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<TenantArchive> reconcile(TenantArchive named, Context<TenantArchive> context) {
        String name = named.getMetadata().getName();
        UpdateControl<TenantArchive> control = UpdateControl.noUpdate();
        try {
            // If the shared cache has yet to show it, it triggers another reconcile when it does.
            TenantArchive archive = caches.get(TenantArchive.class, null, name);
            if (archive != null && upkeep.run(archive)) {
                wakeTenant.accept(archive.getSpec().tenant());
            }
            // Each sees what the one before it wrote.
            steps.stream()
                    .flatMap(step ->
                            Optional.ofNullable(caches.get(TenantArchive.class, null, name)).flatMap(step).stream())
                    .min(Comparator.naturalOrder())
                    .ifPresent(due -> control.rescheduleAfter(
                            Math.max(0, Duration.between(Instant.now(), due).toMillis())));
        } catch (Problem unreadable) {
            LOG.warn("TenantArchive {}: {}", name, Messages.printable(unreadable.getMessage()));
        }
        return control;
    }
}
