package com.example.tenant;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.app.Leadership;
import com.example.tenant.app.TenantOperator;
import com.example.tenant.app.VaultWorker;
import com.example.tenant.cli.TenantCommand;
import com.example.tenant.k8s.Clients;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.util.Messages;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** With no arguments this is the operator, or with ROLE=vault a worker. With any, it is {@code kubectl tenant}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        if (Runtime.getRuntime().availableProcessors() <= 2) {
            // With a common pool of one thread, CompletableFuture starts a new thread for every HTTP answer.
            System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
        }
        if (args.length > 0) {
            runPlugin(args);
        } else {
            runServer();
        }
    }

    private static void runPlugin(String[] args) {
        // The plugin logs nothing, so it need not wait for Logback to start.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.exit(TenantCommand.run(args));
    }

    private static void runServer() throws InterruptedException {
        if ("json".equals(System.getenv("LOG_FORMAT"))) {
            System.setProperty("logback.configurationFile", "logback-json.xml");
        }
        try {
            Installation installation = Installation.from(System.getenv());
            Config config = Config.autoConfigure(null);
            if ("vault".equals(System.getenv("ROLE"))) {
                startWorker(installation, config);
            } else {
                startOperator(installation, config);
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Main.class).error("The operator cannot start: {}", Messages.cause(e));
            System.exit(2);
        }
        Thread.currentThread().join();
    }

    private static void startWorker(Installation installation, Config config) {
        // Or clients that never end their requests would take all of the gateway's threads.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        var worker = new VaultWorker(
                Clients.forOperator(config, Names.VAULT_WORKERS),
                installation,
                requireNonNullElse(System.getenv("HOSTNAME"), "worker"),
                new CloudIdentity.Ambient(),
                InstantSource.system());
        Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
        worker.start();
    }

    private static void startOperator(Installation installation, Config config) {
        // Halt, not exit: the shutdown hook would wait for reconciles, which must stop once the lease is lost.
        Leadership lease = installation.leaderElection()
                ? new Leadership(
                        config,
                        installation.namespace(),
                        () -> Runtime.getRuntime().halt(1))
                : null;
        var operator = new TenantOperator(
                Clients.forOperator(
                        config, MetadataKeys.OPERATOR, Stream.ofNullable(lease).toArray(Interceptor[]::new)),
                installation,
                new CloudIdentity.Ambient(),
                InstantSource.system());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try (lease) {
                operator.close();
            }
        }));
        operator.start(lease == null ? () -> {} : lease::acquire);
    }
}
