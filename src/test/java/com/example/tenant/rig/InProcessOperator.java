package com.example.tenant.rig;

import com.example.tenant.kube.Clients;
import com.example.tenant.model.Installation;
import com.example.tenant.operator.TenantOperator;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The operator inside the test's JVM, under its shipped account, where a test can stop it and see its requests. */
public final class InProcessOperator {
    private final Supplier<Kubectl> account;
    private final Map<String, String> defaults;
    private TenantOperator running;

    public InProcessOperator(Supplier<Kubectl> account, Map<String, String> defaults) {
        this.account = account;
        this.defaults = defaults;
    }

    public void start(Map<String, String> settings, Interceptor... interceptors) {
        Map<String, String> all = new HashMap<>(Map.of("HTTP_HOST", "127.0.0.1", "HTTP_PORT", "0"));
        all.putAll(defaults);
        all.putAll(settings);
        running = new TenantOperator(Clients.forOperator(account().config(), interceptors), Installation.from(all));
        running.start(() -> {});
    }

    public void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    Kubectl account() {
        return account.get();
    }

    int httpPort() {
        return running.httpPort();
    }
}
