package com.example.tenant;

import com.example.tenant.cli.TenantCommand;
import com.example.tenant.kube.Clients;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Words;
import com.example.tenant.operator.Leadership;
import com.example.tenant.operator.TenantOperator;
import io.fabric8.kubernetes.client.Config;
import org.slf4j.LoggerFactory;

/** With no arguments this is the operator; with any, it is {@code kubectl tenant}. */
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
            runOperator();
        }
    }

    private static void runPlugin(String[] args) {
        // The plugin logs nothing, so it need not wait for Logback to start.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        int status = TenantCommand.run(args);
        // The JVM would wait 300 ms for the HTTP client's selector, which Java 17 gives no other way to end.
        Thread.currentThread().getThreadGroup().interrupt();
        System.exit(status);
    }

    private static void runOperator() throws InterruptedException {
        if ("json".equals(System.getenv("LOG_FORMAT"))) {
            System.setProperty("logback.configurationFile", "logback-json.xml");
        }
        try {
            Installation installation = Installation.from(System.getenv());
            Config config = Config.autoConfigure(null);
            if (installation.leaderElection()) {
                // Not exit: the shutdown hook would wait for passes that must not go on.
                var lease = new Leadership(
                        config,
                        installation.namespace(),
                        () -> Runtime.getRuntime().halt(1));
                var operator = new TenantOperator(Clients.forOperator(config, lease), installation);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    try (lease) {
                        operator.close();
                    }
                }));
                operator.start(lease::acquire);
            } else {
                var operator = new TenantOperator(Clients.forOperator(config), installation);
                Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
                operator.start(() -> {});
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Main.class).error("The operator cannot start: {}", Words.cause(e));
            System.exit(2);
        }
        Thread.currentThread().join();
    }
}
