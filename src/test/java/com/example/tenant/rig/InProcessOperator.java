package com.example.tenant.rig;

import com.example.tenant.app.TenantOperator;
import com.example.tenant.k8s.Clients;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Installation;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The operator inside the test's JVM, under its shipped account, where a test can stop it and see its requests. */
public final class InProcessOperator {
    private final Supplier<Kubectl> account;
    private final Map<String, String> defaults;
    private final TestClock clock = new TestClock();
    private TenantOperator running;

    public InProcessOperator(Supplier<Kubectl> account, Map<String, String> defaults) {
        this.account = account;
        this.defaults = defaults;
    }

    public void start(Map<String, String> settings, Interceptor... interceptors) {
        Map<String, String> all = new HashMap<>(Map.of("HTTP_HOST", "127.0.0.1", "HTTP_PORT", "0"));
        all.putAll(defaults);
        all.putAll(settings);
        // As in a pod, where a request that names no namespace means the pod's own.
        Config config = new ConfigBuilder(account().config())
                .withNamespace("tenant-system")
                .build();
        running = new TenantOperator(
                Clients.forOperator(config, MetadataKeys.OPERATOR, interceptors),
                Installation.from(all),
                new FixedIdentity(),
                clock);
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

    public TestClock clock() {
        return clock;
    }
}
