package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorSerializationTest {
    private final OperatorSerialization serialization = new OperatorSerialization();

    private WatchEvent read(String event) {
        serialization.registerKubernetesResource(Secret.class);
        return serialization.unmarshal(event.replace('\'', '"'), WatchEvent.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type': 'ADDED', 'object': {'kind': 'Secret', 'apiVersion': 'v1', %s}}",
                "{'type': 'ADDED', 'object': {'apiVersion': 'v1', %s, 'kind': 'Secret'}}",
                "{'type': 'ADDED', 'object': {%s, 'apiVersion': 'v1', 'kind': 'Secret'}}",
                "{'object': {'kind': 'Secret', 'apiVersion': 'v1', %s}, 'type': 'ADDED'}"
            })
    void theOrderOfFieldsDoesNotMatter(String layout) {
        WatchEvent event = read(
                layout.formatted(
                        "'data': {'kind': 'YQ=='}, 'immutable': true, 'metadata': {'name': 'a', 'managedFields': [{'manager': 'm'}]}"));

        assertThat(event.getType()).isEqualTo("ADDED");
        assertThat((Object) Json.tree(event.getObject()))
                .isEqualTo(Sample.yaml(
                        "{apiVersion: v1, kind: Secret, data: {kind: YQ==}, immutable: true, metadata: {name: a}}"));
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
