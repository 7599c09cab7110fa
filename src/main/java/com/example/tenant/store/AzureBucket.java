package com.example.tenant.store;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.AccessTier;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Optionals;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Azure Blob Storage. */
final class AzureBucket implements Bucket {

    private static final Duration FIRST_RETRY = Duration.ofMillis(200);

    /** Java 17 cannot close an HTTP client, and each has a thread, so clients are shared per CA and timeout. */
    private static final Map<List<Object>, com.azure.core.http.HttpClient> CLIENTS = new ConcurrentHashMap<>();

    private final BlobContainerClient container;
    private final Connection.Path path;

    AzureBucket(Connection connection, StoreConfig.Azure keys) throws GeneralSecurityException, IOException {
        Connection.Path server = Connection.Path.of(connection.afterScheme());
        // As in Barman, any other host is an emulator, whose paths begin with the account.
        boolean emulated = !server.bucket().endsWith(".blob.core.windows.net");
        path = Connection.Path.of(emulated ? Connection.Path.of(server.root()).root() : server.root());
        var builder = new BlobContainerClientBuilder();
        if (Optionals.isTrue(keys.inheritFromAzureAD()) || Optionals.isTrue(keys.useDefaultAzureCredentials())) {
            builder.endpoint(account(server, emulated))
                    .credential(connection.identity().azure());
        } else if (keys.connectionString() != null) {
            builder.connectionString(connection.secret(keys.connectionString(), "connectionString"));
        } else if (keys.storageSasToken() != null) {
            builder.endpoint(account(server, emulated))
                    .sasToken(connection.secret(keys.storageSasToken(), "storageSasToken"));
        } else {
            builder.endpoint(account(server, emulated))
                    .credential(new StorageSharedKeyCredential(
                            connection.secret(keys.storageAccount(), "storageAccount"),
                            connection.secret(keys.storageKey(), "storageKey")));
        }
        builder.containerName(path.bucket()).httpClient(httpClient(connection));
        var retries = new RequestRetryOptions(
                RetryPolicyType.EXPONENTIAL, Connection.ATTEMPTS, null, FIRST_RETRY, connection.timeout(), null);
        container = builder.retryOptions(retries).buildClient();
    }

    private static String account(Connection.Path server, boolean emulated) {
        return "https://" + server.bucket()
                + (emulated ? "/" + Connection.Path.of(server.root()).bucket() : "");
    }

    private static com.azure.core.http.HttpClient httpClient(Connection connection)
            throws GeneralSecurityException, IOException {
        StoreConfig.SecretKey authority = connection.config().endpointCA();
        SSLContext tls = connection.tls();
        return CLIENTS.computeIfAbsent(
                List.of(authority == null ? "" : connection.secret(authority, "endpointCA"), connection.timeout()),
                key -> new JdkHttpClientBuilder(
                                HttpClient.newBuilder().sslContext(tls).version(HttpClient.Version.HTTP_1_1))
                        .connectionTimeout(connection.timeout())
                        .responseTimeout(connection.timeout())
                        .readTimeout(connection.timeout())
                        .writeTimeout(connection.timeout())
                        .build());
    }

    static StoreFault faultOf(BlobStorageException answer) {
        return StoreFault.ofHttpResponse(answer.getStatusCode(), Objects.toString(answer.getErrorCode(), null));
    }

    /** Blob Storage cannot begin a listing at a name, so the earlier files are listed too. */
    @Override
    public void listAfter(String prefix, String after, Predicate<StoredFile> each) {
        Iterator<BlobItem> blobs = files(prefix, new BlobListDetails()).iterator();
        while (blobs.hasNext()) {
            BlobItem blob = blobs.next();
            var file = new StoredFile(
                    path.relative(blob.getName()),
                    blob.getProperties().getContentLength(),
                    blob.getProperties().getLastModified().toInstant(),
                    AccessTier.ARCHIVE.equals(blob.getProperties().getAccessTier()));
            if (file.key().compareTo(after) > 0 && !each.test(file)) {
                return;
            }
        }
    }

    /** An account with a hierarchical namespace lists its directories too, and marks them in their metadata. */
    private Stream<BlobItem> files(String folder, BlobListDetails details) {
        var options = new ListBlobsOptions().setPrefix(path.root() + folder);
        options.setDetails(details.setRetrieveMetadata(true));
        return entries(container.listBlobs(options, null))
                .filter(blob -> !"true"
                        .equalsIgnoreCase(Optionals.orEmpty(blob.getMetadata()).get("hdi_isfolder")));
    }

    /** The SDK reads any well-formed document, such as a web page, as a listing without files. */
    private static Stream<BlobItem> entries(PagedIterable<BlobItem> listing) {
        return listing.streamByPage().flatMap(page -> {
            if (page.getHeaders().get(HttpHeaderName.X_MS_REQUEST_ID) == null
                    || !String.valueOf(page.getHeaders().getValue(HttpHeaderName.CONTENT_TYPE))
                            .contains("/xml")) {
                throw new StoreFault(StoreFault.Kind.NO_LISTING, "it is not from Blob Storage");
            }
            return page.getValue().stream();
        });
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        for (BlobItem entry :
                entries(container.listBlobsByHierarchy(path.root() + folder)).toList()) {
            if (Optionals.isTrue(entry.isPrefix())) {
                each.accept(path.child(folder, entry.getName()));
            }
        }
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        var details = new BlobListDetails().setRetrieveVersions(true).setRetrieveDeletedBlobs(true);
        Iterator<BlobItem> blobs = files(folder, details).iterator();
        while (blobs.hasNext()) {
            BlobItem blob = blobs.next();
            // The current version cannot be deleted by ID. Deleting it makes it an old version, for the next batch.
            if (!each.test(new StoredVersion(
                    path.relative(blob.getName()),
                    Optionals.isTrue(blob.isCurrentVersion()) ? null : blob.getVersionId(),
                    blob.getProperties().getContentLength(),
                    blob.getProperties().getLastModified().toInstant(),
                    blob.isDeleted()))) {
                return;
            }
        }
    }

    @Override
    public void delete(StoredVersion version) {
        container
                .getBlobVersionClient(path.root() + version.key(), version.id())
                .deleteIfExistsWithResponse(
                        version.id() == null ? com.azure.storage.blob.models.DeleteSnapshotsOptionType.INCLUDE : null,
                        null,
                        null,
                        Context.NONE);
    }

    @Override
    public Optional<InputStream> open(String key, long offset) {
        try {
            return Optional.of(container.getBlobClient(path.root() + key).openInputStream(new BlobRange(offset), null));
        } catch (BlobStorageException e) {
            if (BlobErrorCode.BLOB_NOT_FOUND.equals(e.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public Upload create(String key) {
        return new BlockUpload(container.getBlobClient(path.root() + key).getBlockBlobClient(), new ArrayList<>());
    }

    /** Blob Storage drops blocks that are never committed after a week. */
    private record BlockUpload(BlockBlobClient blob, List<String> blocks) implements Upload {
        @Override
        public void part(byte[] bytes, int length) {
            // Random, because all who upload a file of this name share its blocks.
            String id = Base64.getEncoder()
                    .encodeToString(UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));
            blob.stageBlock(id, BinaryData.fromByteBuffer(ByteBuffer.wrap(bytes, 0, length)));
            blocks.add(id);
        }

        @Override
        public void finish(byte[] bytes, int length) {
            part(bytes, length);
            blob.commitBlockList(blocks, /* overwrite= */ false);
        }
    }

    @Override
    public void write(String key, byte[] content) {
        container.getBlobClient(path.root() + key).getBlockBlobClient().upload(BinaryData.fromBytes(content), true);
    }
}
