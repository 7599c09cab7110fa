package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.settings.StoreLocation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The settings from which each provider's client is built. */
record Connection(
        StoreConfig config,
        List<Variable> variables,
        Function<StoreConfig.SecretKey, String> secrets,
        CloudIdentity identity,
        Duration timeout) {
    static final int ATTEMPTS = 3;

    /** Splits {@code bucket/some/path} into the bucket and the prefix of every key. */
    record Path(String bucket, String root) {
        static Path of(String text) {
            List<String> parts = List.of(text.split("/", 2));
            String path = parts.size() < 2 ? "" : parts.get(1).replaceAll("^/+|/+$", "");
            return new Path(parts.get(0), path.isEmpty() ? "" : path + "/");
        }

        /** A key of the listing, relative to the root. */
        String relative(String key) {
            if (!key.startsWith(root)) {
                throw new StoreFault(StoreFault.Kind.NO_LISTING, "it names files of another folder");
            }
            return key.substring(root.length());
        }

        /** The subfolder's name in a common prefix that a listing of the folder returned. */
        String child(String folder, String prefix) {
            return prefix.substring(root.length() + folder.length()).replaceFirst("/$", "");
        }
    }

    String afterScheme() {
        return StoreLocation.of(config).path();
    }

    /** Strips whitespace, since a key that was created with echo ends in a newline. */
    String secret(StoreConfig.@Nullable SecretKey key, String field) {
        if (key == null) {
            throw new StoreFault(StoreFault.Kind.MISCONFIGURED, field + " is missing");
        }
        return secrets.apply(key).strip();
    }

    /** Trusts the CAs in endpointCA, or else the JVM's. */
    TrustManager[] trustManagers() throws GeneralSecurityException, IOException {
        KeyStore authorities = null;
        if (config.endpointCA() != null) {
            authorities = KeyStore.getInstance(KeyStore.getDefaultType());
            authorities.load(null, null);
            byte[] pem = secret(config.endpointCA(), "endpointCA").getBytes(StandardCharsets.UTF_8);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem))) {
                authorities.setCertificateEntry("authority-" + authorities.size(), certificate);
            }
        }
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities);
        return factory.getTrustManagers();
    }

    SSLContext tls() throws GeneralSecurityException, IOException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trustManagers(), null);
        return context;
    }
}
