package com.example.tenant.k8s;

import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;

/** The API server's time, to the second. */
public record ServerClock(KubernetesClient client) {

    /** Reads the creationTimestamp that the API server puts on an Event in a dry run. */
    public Instant now() {
        return Times.created(client.resource(new EventBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withGenerateName("clock-")
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withNamespace("default")
                        .endInvolvedObject()
                        .build())
                .dryRun()
                .create());
    }
}
