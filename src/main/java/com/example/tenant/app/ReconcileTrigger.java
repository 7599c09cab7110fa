package com.example.tenant.app;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** Lets the shared caches trigger a reconcile. Ignored until the controller starts, which reconciles every object. */
final class ReconcileTrigger<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    ReconcileTrigger() {
        super(Void.class, "caches");
    }

    void wake(String name) {
        if (isRunning()) {
            getEventHandler().handleEvent(new io.javaoperatorsdk.operator.processing.event.Event(new ResourceID(name)));
        }
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }
}
