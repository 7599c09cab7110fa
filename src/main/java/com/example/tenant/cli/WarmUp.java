package com.example.tenant.cli;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.util.Json;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Sets up JSON and TLS on another core, while the command line and the kubeconfig are read. It sends nothing. */
final class WarmUp {
    private WarmUp() {}

    static void begin() {
        var thread = new Thread(WarmUp::run, "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        try {
            SSLContext.getInstance("TLS");
        } catch (GeneralSecurityException e) {
            // A command that needs TLS gets the same error, and reports it.
            return;
        }
        Stream.of(Tenant.class, PostgresClass.class, TenantArchive.class)
                .forEach(type -> Json.read("{\"metadata\": {}}", type));
    }
}
