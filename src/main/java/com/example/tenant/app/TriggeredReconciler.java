package com.example.tenant.app;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A reconciler that the shared caches can wake. The SDK needs each to name Reconciler itself, too. */
interface TriggeredReconciler<P extends HasMetadata> extends Reconciler<P> {
    ReconcileTrigger<P> trigger();

    @Override
    default List<EventSource<?, P>> prepareEventSources(EventSourceContext<P> context) {
        return List.of(trigger());
    }

    default UpdateControl<P> again(Optional<Duration> after) {
        UpdateControl<P> control = UpdateControl.noUpdate();
        return after.map(control::rescheduleAfter).orElse(control);
    }
}
