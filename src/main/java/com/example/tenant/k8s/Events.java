package com.example.tenant.k8s;

import com.example.tenant.util.Messages;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records Events. A failure to record one is only logged. */
public record Events(KubernetesClient client, String source, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final int MAX_MESSAGE = 1024;

    public void record(HasMetadata about, Notice notice) {
        ObjectMeta meta = about.getMetadata();
        String message = Messages.shortened(Messages.printable(notice.message()), MAX_MESSAGE);
        String now = Times.stamp(clock.instant());
        String reason = notice.reason().word();
        LOG.info("{} {}: {}: {}", about.getKind(), meta.getName(), reason, message);
        try {
            // Events about cluster-scoped objects live in the namespace default.
            client.resource(new EventBuilder()
                            .withNewMetadata()
                            .withNamespace("default")
                            .withGenerateName(meta.getName() + "-")
                            .endMetadata()
                            .withNewInvolvedObject()
                            .withApiVersion(about.getApiVersion())
                            .withKind(about.getKind())
                            .withName(meta.getName())
                            .withUid(meta.getUid())
                            .endInvolvedObject()
                            .withType(notice.warning() ? "Warning" : "Normal")
                            .withReason(reason)
                            .withMessage(message)
                            .withFirstTimestamp(now)
                            .withLastTimestamp(now)
                            .withCount(1)
                            .withNewSource(source, null)
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            LOG.warn("The Event could not be recorded: {}", Messages.cause(e));
        }
    }
}
