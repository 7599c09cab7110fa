package com.example.tenant.standin;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** CNPG's labels and annotations, spelled apart from the product's so that a mistake there shows. */
final class Metadata {
    static final String CLUSTER = "cnpg.io/cluster";
    static final String INSTANCE_ROLE = "cnpg.io/instanceRole";
    static final String NODE_SERIAL = "cnpg.io/nodeSerial";
    static final String JOB_ROLE = "cnpg.io/jobRole";
    static final String POD_ROLE = "cnpg.io/podRole";
    static final String PVC_STATUS = "cnpg.io/pvcStatus";
    static final String HIBERNATION = "cnpg.io/hibernation";
    static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    private Metadata() {}

    static String label(HasMetadata object, String key) {
        return object.getMetadata().getLabels().get(key);
    }

    static String annotation(HasMetadata object, String key) {
        return object.getMetadata().getAnnotations().get(key);
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
