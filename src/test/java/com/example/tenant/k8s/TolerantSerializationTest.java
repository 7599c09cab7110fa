package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import org.junit.jupiter.api.Test;

class TolerantSerializationTest {
    private final TolerantSerialization serialization = new TolerantSerialization(Json.MAPPER);

    private WatchEvent read(String event) {
        serialization.registerKubernetesResource(Secret.class);
        return serialization.unmarshal(event.replace('\'', '"'), WatchEvent.class);
    }

    @Test
    void anUnknownKindKeepsItsContent() {
        WatchEvent event = read("{'type': 'ADDED', 'object': {'apiVersion': 'x/v1', 'kind': 'New', 'spec': {'a': 1}}}");

        assertThat(Json.tree(event.getObject()).at("/spec/a").asInt()).isOne();
    }

    @Test
    void anExpiredWatchIsRecognized() {
        WatchEvent event = read("{'type': 'ERROR', 'object': {'kind': 'Status', 'apiVersion': 'v1', 'code': 410}}");

        assertThat(event.getObject())
                .isInstanceOfSatisfying(
                        Status.class, status -> assertThat(status.getCode()).isEqualTo(410));
    }
}
