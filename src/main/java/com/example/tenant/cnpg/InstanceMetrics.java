package com.example.tenant.cnpg;

import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;

/** Reads the metrics of one instance. */
@Shell
public final class InstanceMetrics {
    private static final int TIMEOUT_MILLIS = 3000;
    private static final int MAX_BYTES = 4 << 20;

    private InstanceMetrics() {}

    /** Throws a {@link Problem} if the metrics cannot be read. */
    public static String fetch(String address) {
        try {
            var connection =
                    (HttpURLConnection) new URI("http", null, address, Cnpg.METRICS_PORT, "/metrics", null, null)
                            .toURL()
                            .openConnection(Proxy.NO_PROXY);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream body = connection.getInputStream()) {
                return new String(body.readNBytes(MAX_BYTES), StandardCharsets.UTF_8);
            }
        } catch (IOException | URISyntaxException e) {
            throw new Problem(
                    Reason.VOLUMES_UNMEASURED,
                    "the operator cannot read the primary's metrics, which it needs without TLS on port "
                            + Cnpg.METRICS_PORT + ": " + Messages.cause(e));
        }
    }
}
