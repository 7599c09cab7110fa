package com.example.tenant.tenancy;

import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds CNPG's own pods, which must reach every database, wherever and under whatever name it was installed. */
@Shell
public final class CnpgLocator {
    private static final String WEBHOOK = "vcluster.cnpg.io";
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final Kube kube;
    private final Installation.Network configured;
    private final AtomicBoolean outdated = new AtomicBoolean(true);
    private Installation.Network found;
    private Instant retryAt = Instant.MAX;
    private @Nullable KubernetesClientException failure;

    public CnpgLocator(Kube kube, Installation.Network configured) {
        this.kube = kube;
        this.configured = configured;
        this.found = configured;
    }

    public static boolean isCnpgWebhook(HasMetadata object) {
        return object instanceof ValidatingWebhookConfiguration webhooks
                && webhooks.getWebhooks().stream().anyMatch(webhook -> WEBHOOK.equals(webhook.getName()));
    }

    Installation.Network configured() {
        return configured;
    }

    public void invalidate() {
        outdated.set(true);
    }

    /** Returns the previous result if the lookup fails, so that a policy's other rules are still applied. */
    public synchronized Installation.Network network() {
        if (outdated.getAndSet(false) || kube.now().isAfter(retryAt)) {
            retryAt = Instant.MAX;
            failure = null;
            try {
                found = lookUp();
            } catch (KubernetesClientException e) {
                failure = e;
                retryAt = kube.now().plus(RETRY);
            }
        }
        return found;
    }

    synchronized void requireLookedUp() {
        if (failure != null) {
            throw new Problem(
                    Reason.REQUEST_FAILED, "CloudNativePG's pods could not be looked up: " + Messages.cause(failure));
        }
    }

    /** Follows CNPG's webhook to its Service. A tenant could fake a Deployment with CNPG's labels, but no webhook. */
    private Installation.Network lookUp() {
        Installation.Network network = configured;
        for (var reference : kube.caches().all(ValidatingWebhookConfiguration.class).stream()
                .flatMap(webhooks -> webhooks.getWebhooks().stream())
                .filter(webhook -> WEBHOOK.equals(webhook.getName()))
                .flatMap(webhook -> Stream.ofNullable(webhook.getClientConfig().getService()))
                .toList()) {
            Optional<Map<String, String>> selector = kube.live().in(Service.class, reference.getNamespace()).stream()
                    .filter(service -> service.getMetadata().getName().equals(reference.getName()))
                    .map(service -> service.getSpec().getSelector())
                    .findFirst();
            if (selector.isEmpty()) {
                retryAt = kube.now().plus(RETRY);
            } else if (!selector.get().isEmpty()) {
                network = network.withCnpg(new Installation.Pods(reference.getNamespace(), selector.get()));
            }
        }
        return network;
    }
}
