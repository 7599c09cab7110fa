package com.example.tenant.rig;

import com.example.tenant.app.TenantOperator;
import com.example.tenant.app.VaultWorker;
import com.example.tenant.k8s.Clients;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.Installation;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The operator inside the test's JVM, under its shipped account, where a test can stop it and see its requests. */
public final class InProcessOperator {
    private final Supplier<Kubectl> account;
    private final Map<String, String> defaults;
    private final TestClock clock = new TestClock();
    private final int gatewayPort = Programs.freePort();
    private TenantOperator running;
    private VaultWorker worker;

    public InProcessOperator(Supplier<Kubectl> account, Map<String, String> defaults) {
        this.account = account;
        this.defaults = defaults;
    }

    public void start(Map<String, String> settings, Interceptor... interceptors) {
        running = new TenantOperator(
                Clients.forOperator(config(), MetadataKeys.OPERATOR, interceptors),
                installation(settings),
                new FixedIdentity(),
                clock);
        running.start(() -> {});
    }

    private Installation installation(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                "HTTP_HOST",
                "127.0.0.1",
                "HTTP_PORT",
                "0",
                "VAULT_PORT",
                String.valueOf(gatewayPort),
                "VAULT_INTERVAL",
                "2s"));
        all.putAll(defaults);
        all.putAll(settings);
        all.put("VAULT_URL", "http://" + all.get("HTTP_HOST") + ":" + gatewayPort);
        return Installation.from(all);
    }

    /** As in a pod, where a request that names no namespace means the pod's own. */
    private Config config() {
        return new ConfigBuilder(account().config())
                .withNamespace("tenant-system")
                .build();
    }

    /** Starts one, unless it runs already. It goes on while the operator is stopped. */
    public synchronized VaultWorker worker() {
        if (worker == null) {
            worker = startWorker(Map.of());
        }
        return worker;
    }

    /** One that takes all work for its own too, as happens while workers start. The caller closes it. */
    public VaultWorker rivalWorker() {
        return startWorker(Map.of("VAULT_PORT", "0"));
    }

    private VaultWorker startWorker(Map<String, String> settings) {
        var started = new VaultWorker(
                Clients.forOperator(config(), Names.VAULT_WORKERS),
                installation(settings),
                "worker",
                new FixedIdentity(),
                clock);
        started.start();
        return started;
    }

    public synchronized void stopWorker() {
        Stream.ofNullable(worker).forEach(VaultWorker::close);
        worker = null;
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
