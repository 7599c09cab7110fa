package com.example.tenant.operator;

import com.example.tenant.kube.Kube;
import com.example.tenant.model.Installation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds CNPG's own pods, which must reach every database, wherever and under whatever name it was installed. */
final class CnpgLocator {
    private static final String WEBHOOK = "vcluster.cnpg.io";

    private final Kube kube;
    private final Installation.Network configured;
    private Installation.@Nullable Network found;

    CnpgLocator(Kube kube, Installation.Network configured) {
        this.kube = kube;
        this.configured = configured;
    }

    static boolean concerns(HasMetadata object) {
        return object instanceof ValidatingWebhookConfiguration webhooks
                && webhooks.getWebhooks().stream().anyMatch(webhook -> WEBHOOK.equals(webhook.getName()));
    }

    Installation.Network configured() {
        return configured;
    }

    synchronized void forget() {
        found = null;
    }

    /** The way leads through its webhook, since no tenant can write one, as they could a Deployment with CNPG's labels. */
    synchronized Installation.Network network() {
        if (found != null) {
            return found;
        }
        Installation.Network network = configured;
        boolean complete = true;
        for (var reference : kube.caches().all(ValidatingWebhookConfiguration.class).stream()
                .flatMap(webhooks -> webhooks.getWebhooks().stream())
                .filter(webhook -> WEBHOOK.equals(webhook.getName()))
                .flatMap(webhook -> Stream.ofNullable(webhook.getClientConfig().getService()))
                .toList()) {
            Optional<Map<String, String>> selector = kube.live().in(Service.class, reference.getNamespace()).stream()
                    .filter(service -> service.getMetadata().getName().equals(reference.getName()))
                    .map(service -> service.getSpec().getSelector())
                    .findFirst();
            complete &= selector.isPresent();
            if (selector.filter(labels -> !labels.isEmpty()).isPresent()) {
                network = network.withCnpg(new Installation.Pods(reference.getNamespace(), selector.get()));
            }
        }
        found = complete ? network : null;
        return network;
    }
}
