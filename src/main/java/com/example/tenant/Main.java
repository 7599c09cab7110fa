package com.example.tenant;

import com.example.tenant.cli.TenantCommand;
import com.example.tenant.kube.Clients;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Words;
import com.example.tenant.operator.TenantOperator;
import io.fabric8.kubernetes.client.Config;
import org.slf4j.LoggerFactory;

/** With no arguments this is the operator; with any, it is {@code kubectl tenant}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        if (args.length > 0) {
            System.setProperty("logback.configurationFile", "logback-silent.xml");
            System.exit(TenantCommand.run(args));
        }
        if ("json".equals(System.getenv("LOG_FORMAT"))) {
            System.setProperty("logback.configurationFile", "logback-json.xml");
        }
        try {
            Installation installation = Installation.from(System.getenv());
            var operator = new TenantOperator(
                    Clients.builder(Clients.forOperator(Config.autoConfigure(null)))
                            .build(),
                    installation);
            Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
            operator.start();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Main.class).error("The operator cannot start: {}", Words.cause(e));
            System.exit(2);
        }
        Thread.currentThread().join();
    }
}
