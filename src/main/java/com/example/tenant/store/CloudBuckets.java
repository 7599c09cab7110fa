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
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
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
            return new ErrorTranslatingBucket(ofProvider(connection), used);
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

    private record ErrorTranslatingBucket(Bucket provider, List<String> secrets) implements Bucket {
        @Override
        public void list(String folder, Consumer<StoredFile> each) {
            run(() -> provider.list(folder, each));
        }

        @Override
        public void folders(String folder, Consumer<String> each) {
            run(() -> provider.folders(folder, each));
        }

        @Override
        public Optional<byte[]> read(String key, long offset, int limit) {
            try {
                return provider.read(key, offset, limit);
            } catch (RuntimeException e) {
                throw translated(e);
            }
        }

        @Override
        public void write(String key, byte[] content) {
            run(() -> provider.write(key, content));
        }

        @Override
        public void versions(String folder, Predicate<StoredVersion> each) {
            run(() -> provider.versions(folder, each));
        }

        @Override
        public void delete(StoredVersion version) {
            run(() -> provider.delete(version));
        }

        @Override
        public void close() {
            provider.close();
        }

        private void run(Runnable call) {
            try {
                call.run();
            } catch (RuntimeException e) {
                throw translated(e);
            }
        }

        private StoreFault translated(RuntimeException failure) {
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

        @Override
        public String toString() {
            return provider.getClass().getSimpleName();
        }
    }
}
