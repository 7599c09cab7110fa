package com.example.tenant.store;

import com.azure.storage.blob.models.BlobStorageException;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.util.Messages;
import com.google.api.client.http.HttpResponseException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Opens a store with its provider's SDK, and translates the failures of all three SDKs into the same messages.
 *
 * @param timeout the connect timeout and the read timeout
 */
public record CloudBuckets(CloudIdentity identity, Duration timeout) implements Buckets {

    @Override
    public Bucket open(StoreConfig config, List<Variable> variables, Function<StoreConfig.SecretKey, String> secrets) {
        List<String> used = new ArrayList<>();
        Function<StoreConfig.SecretKey, String> recordingSecrets = key -> {
            String value = secrets.apply(key);
            used.add(value.strip());
            return value;
        };
        var connection = new Connection(config, variables, recordingSecrets, identity, timeout);
        try {
            return new GuardedBucket(ofProvider(connection), () -> {}, failure -> translated(failure, used));
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new StoreFault(StoreFault.Kind.MISCONFIGURED, redacted(e, used));
        }
    }

    /** As in the Barman Cloud plugin, the type of the credentials selects the provider. */
    private static Bucket ofProvider(Connection connection) throws GeneralSecurityException, IOException {
        StoreConfig config = connection.config();
        if (config.s3Credentials() != null) {
            return new S3Bucket(connection, config.s3Credentials());
        }
        if (config.googleCredentials() != null) {
            return new GoogleBucket(connection, config.googleCredentials());
        }
        if (config.azureCredentials() != null) {
            return new AzureBucket(connection, config.azureCredentials());
        }
        throw new StoreFault(StoreFault.Kind.MISCONFIGURED, "no credentials are configured");
    }

    private static String redacted(Throwable failure, List<String> secrets) {
        String text = Messages.cause(failure);
        for (String secret : secrets) {
            // Connection strings and SAS tokens are lists, and a message may quote any entry.
            for (String part : secret.split("[;&]", -1)) {
                text = part.isEmpty() ? text : text.replace(part, "***");
            }
        }
        return text;
    }

    private static StoreFault translated(RuntimeException failure, List<String> secrets) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof StoreFault fault) {
                return fault;
            }
            if (link instanceof SocketTimeoutException
                    || link instanceof HttpTimeoutException
                    || link instanceof TimeoutException) {
                return new StoreFault(StoreFault.Kind.TIMED_OUT, "tried " + Connection.ATTEMPTS + " times");
            }
            if (link instanceof UnknownHostException) {
                return new StoreFault(StoreFault.Kind.UNREACHABLE, "its host name cannot be resolved");
            }
            if (link instanceof java.net.SocketException) {
                return new StoreFault(StoreFault.Kind.UNREACHABLE, redacted(link, secrets));
            }
            if (link instanceof java.security.cert.CertificateException
                    || link instanceof java.security.cert.CertPathBuilderException) {
                return new StoreFault(StoreFault.Kind.UNTRUSTED, redacted(link, secrets));
            }
            if (link instanceof S3Exception answer) {
                return S3Bucket.faultOf(answer);
            }
            if (link instanceof BlobStorageException answer) {
                return AzureBucket.faultOf(answer);
            }
            if (link instanceof HttpResponseException answer) {
                return GoogleBucket.faultOf(answer);
            }
        }
        return new StoreFault(StoreFault.Kind.FAILED, redacted(failure, secrets));
    }
}
