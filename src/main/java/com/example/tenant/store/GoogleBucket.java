package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Optionals;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.HttpBackOffIOExceptionHandler;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.ExponentialBackOff;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import com.google.auth.Credentials;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.ServiceAccountCredentials;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Google Cloud Storage. */
final class GoogleBucket implements Bucket {
    static final String SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";

    private final Storage storage;
    private final Storage.Objects objects;
    private final Connection.Path path;

    GoogleBucket(Connection connection, StoreConfig.Google keys) throws GeneralSecurityException, IOException {
        path = Connection.Path.of(connection.afterScheme());
        var signer = new HttpCredentialsAdapter(credentials(connection, keys));
        var builder = new Storage.Builder(
                        new NetHttpTransport.Builder()
                                .setSslSocketFactory(connection.tls().getSocketFactory())
                                .build(),
                        GsonFactory.getDefaultInstance(),
                        request -> {
                            signer.initialize(request);
                            setTimeoutsAndRetries(request, connection.timeout());
                        })
                .setApplicationName(MetadataKeys.OPERATOR);
        if (connection.config().endpointURL() != null) {
            builder.setRootUrl(connection.config().endpointURL());
        }
        storage = builder.build();
        objects = storage.objects();
    }

    /** Accepts only a service account key, since other types of credentials file can name a program to run. */
    private static Credentials credentials(Connection connection, StoreConfig.Google keys) throws IOException {
        if (Optionals.isTrue(keys.gkeEnvironment()) && keys.applicationCredentials() == null) {
            return connection.identity().google();
        }
        byte[] json = connection
                .secret(keys.applicationCredentials(), "applicationCredentials")
                .getBytes(StandardCharsets.UTF_8);
        try {
            return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json))
                    .createScoped(SCOPE);
        } catch (IOException | IllegalArgumentException e) {
            // The parser's message may quote the key.
            throw new StoreFault(
                    StoreFault.Kind.MISCONFIGURED, "applicationCredentials is not a service account's JSON key");
        }
    }

    private static void setTimeoutsAndRetries(HttpRequest request, Duration timeout) {
        request.setConnectTimeout((int) timeout.toMillis())
                .setReadTimeout((int) timeout.toMillis())
                .setNumberOfRetries(Connection.ATTEMPTS - 1)
                .setIOExceptionHandler(new HttpBackOffIOExceptionHandler(new ExponentialBackOff()))
                .setUnsuccessfulResponseHandler(new HttpBackOffUnsuccessfulResponseHandler(new ExponentialBackOff())
                        .setBackOffRequired(answer -> answer.getStatusCode() == 429 || answer.getStatusCode() >= 500));
    }

    static StoreFault faultOf(HttpResponseException answer) {
        boolean notFound = hasStatus(answer, 404)
                && answer instanceof GoogleJsonResponseException json
                && json.getDetails() != null;
        return StoreFault.ofHttpResponse(answer.getStatusCode(), notFound ? "notFound" : null);
    }

    private static boolean hasStatus(IOException failure, int status) {
        return failure instanceof HttpResponseException answer && answer.getStatusCode() == status;
    }

    @Override
    public void listAfter(String prefix, String after, Predicate<StoredFile> each) {
        pages(
                prefix,
                null,
                after,
                page -> Optionals.orEmpty(page.getItems()).stream()
                        .map(file -> new StoredFile(
                                path.relative(file.getName()),
                                file.getSize() == null ? 0 : file.getSize().longValue(),
                                Instant.ofEpochMilli(file.getTimeCreated().getValue()),
                                false))
                        .filter(file -> !file.key().equals(after))
                        .allMatch(each));
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        pages(folder, "/", "", page -> {
            Optionals.orEmpty(page.getPrefixes()).forEach(prefix -> each.accept(path.child(folder, prefix)));
            return true;
        });
    }

    private void pages(
            String folder,
            @Nullable String delimiter,
            String from,
            Predicate<com.google.api.services.storage.model.Objects> each) {
        try {
            Storage.Objects.List request = objects.list(path.bucket())
                    .setPrefix(path.root() + folder)
                    .setDelimiter(delimiter)
                    .setStartOffset(from.isEmpty() ? null : path.root() + from)
                    .setFields("kind,nextPageToken,prefixes,items(name,size,timeCreated)");
            do {
                var page = listing(request);
                request.setPageToken(each.test(page) ? page.getNextPageToken() : null);
            } while (request.getPageToken() != null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        try {
            if (!anyVersions(objects.list(path.bucket()).setVersions(true), folder, each)) {
                softDeleted(folder, each);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static com.google.api.services.storage.model.Objects listing(Storage.Objects.List request)
            throws IOException {
        var page = request.execute();
        if (page == null || !"storage#objects".equals(page.getKind())) {
            throw new StoreFault(StoreFault.Kind.NO_LISTING, "it is of another kind");
        }
        return page;
    }

    private void softDeleted(String folder, Predicate<StoredVersion> each) throws IOException {
        try {
            anyVersions(objects.list(path.bucket()).setSoftDeleted(true), folder, each);
        } catch (HttpResponseException e) {
            // A bucket without soft delete answers 400.
            if (e.getStatusCode() != 400) {
                throw e;
            }
        }
    }

    private boolean anyVersions(Storage.Objects.List request, String folder, Predicate<StoredVersion> each)
            throws IOException {
        request.setPrefix(path.root() + folder).setFields("kind,nextPageToken,items(name,size,timeCreated,generation)");
        boolean any = false;
        do {
            var page = listing(request);
            for (StorageObject file : Optionals.orEmpty(page.getItems())) {
                any = true;
                if (!each.test(new StoredVersion(
                        path.relative(file.getName()),
                        String.valueOf(file.getGeneration()),
                        file.getSize() == null ? 0 : file.getSize().longValue(),
                        Instant.ofEpochMilli(file.getTimeCreated().getValue()),
                        Optionals.isTrue(request.getSoftDeleted())))) {
                    return true;
                }
            }
            request.setPageToken(page.getNextPageToken());
        } while (request.getPageToken() != null);
        return any;
    }

    @Override
    public void delete(StoredVersion version) {
        try {
            objects.delete(path.bucket(), path.root() + version.key())
                    .setGeneration(version.id() == null ? null : Long.valueOf(version.id()))
                    .execute();
        } catch (IOException e) {
            if (!hasStatus(e, 404)) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public Optional<InputStream> open(String key, long offset) {
        try {
            var request = objects.get(path.bucket(), path.root() + key);
            request.getRequestHeaders().setRange(offset == 0 ? null : "bytes=" + offset + "-");
            HttpResponse answer = request.executeMedia();
            return Optional.of(new Download(answer.getContent(), answer::disconnect));
        } catch (IOException e) {
            if (hasStatus(e, 404)) {
                return Optional.empty();
            }
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Upload create(String key) {
        return new GoogleUpload(storage, path.bucket(), path.root() + key);
    }

    @Override
    public void write(String key, byte[] content) {
        try {
            Storage.Objects.Insert upload = objects.insert(
                    path.bucket(),
                    new StorageObject().setName(path.root() + key),
                    new ByteArrayContent("application/octet-stream", content));
            upload.getMediaHttpUploader().setDirectUploadEnabled(true).setDisableGZipContent(true);
            upload.execute();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
