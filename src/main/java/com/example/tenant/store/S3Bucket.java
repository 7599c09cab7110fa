package com.example.tenant.store;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectStorageClass;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Amazon S3, and the stores that speak its protocol. */
final class S3Bucket implements Bucket {
    private static final int NOT_IMPLEMENTED = 501;

    private final S3Client client;
    private final Connection.Path path;
    private final @Nullable String encryption;

    S3Bucket(Connection connection, StoreConfig.S3 keys) throws GeneralSecurityException, IOException {
        StoreConfig config = connection.config();
        path = Connection.Path.of(connection.afterScheme());
        encryption = config.data() == null ? null : config.data().encryption();
        TrustManager[] trust = connection.trustManagers();
        Optional<String> region = region(connection, keys);
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials(connection, keys))
                .region(region.map(Region::of).orElse(Region.US_EAST_1))
                // Like Barman, follow a store's redirect to the right region.
                .crossRegionAccessEnabled(config.endpointURL() == null || region.isEmpty())
                // The mode "auto" would ask the instance's metadata service.
                .defaultsMode(DefaultsMode.STANDARD)
                // Many stores refuse the checksums that the SDK sends by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .overrideConfiguration(calls -> calls.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(Connection.ATTEMPTS)
                        .build()))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(connection.timeout())
                        .socketTimeout(connection.timeout())
                        .tlsTrustManagersProvider(() -> trust));
        if (config.endpointURL() != null) {
            builder.endpointOverride(URI.create(config.endpointURL())).forcePathStyle(true);
        }
        client = builder.build();
    }

    private static Optional<String> region(Connection connection, StoreConfig.S3 keys) {
        return keys.region() != null
                ? Optional.of(connection.secret(keys.region(), "region"))
                : connection.variables().stream()
                        .filter(variable -> variable.name().matches("AWS_(DEFAULT_)?REGION"))
                        .sorted(Comparator.comparing(Variable::name))
                        .flatMap(variable -> Stream.ofNullable(variable.value()))
                        .filter(name -> !name.isBlank())
                        .findFirst();
    }

    private static AwsCredentialsProvider credentials(Connection connection, StoreConfig.S3 keys) {
        if (Optionals.isTrue(keys.inheritFromIAMRole())) {
            return connection.identity().aws();
        }
        String id = connection.secret(keys.accessKeyId(), "accessKeyId");
        String secret = connection.secret(keys.secretAccessKey(), "secretAccessKey");
        return StaticCredentialsProvider.create(
                keys.sessionToken() == null
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(
                                id, secret, connection.secret(keys.sessionToken(), "sessionToken")));
    }

    static StoreFault faultOf(S3Exception answer) {
        var details = answer.awsErrorDetails();
        return StoreFault.ofHttpResponse(answer.statusCode(), details == null ? null : details.errorCode());
    }

    @Override
    public void listAfter(String prefix, String after, Predicate<StoredFile> each) {
        Iterator<StoredFile> files = files(prefix, after).iterator();
        boolean more = true;
        while (more && files.hasNext()) {
            more = each.test(files.next());
        }
    }

    private Stream<StoredFile> files(String prefix, String after) {
        return pages(prefix, null, after)
                .flatMap(page -> page.contents().stream())
                .map(file -> new StoredFile(
                        path.relative(file.key()),
                        file.size(),
                        file.lastModified(),
                        file.storageClass() == ObjectStorageClass.GLACIER
                                || file.storageClass() == ObjectStorageClass.DEEP_ARCHIVE));
    }

    private Stream<ListObjectsV2Response> pages(String folder, @Nullable String delimiter, String after) {
        return client
                .listObjectsV2Paginator(request -> request.bucket(path.bucket())
                        .prefix(path.root() + folder)
                        .delimiter(delimiter)
                        .startAfter(after.isEmpty() ? null : path.root() + after)
                        .encodingType("url"))
                .stream()
                .map(page -> {
                    requireListing(
                            folder, page.name(), page.prefix(), page.isTruncated(), page.nextContinuationToken());
                    return page;
                });
    }

    /** The SDK reads any well-formed document, such as a web page, as a listing without files. */
    private void requireListing(
            String folder,
            @Nullable String bucket,
            @Nullable String prefix,
            @Nullable Boolean truncated,
            @Nullable String next) {
        // An access point answers with the name of the bucket behind it, and Ceph leaves out its "tenant:".
        boolean ofBucket = bucket != null
                && (path.bucket().endsWith("-s3alias")
                        || path.bucket().replaceFirst(".*:", "").equals(bucket));
        if (!ofBucket || !requireNonNullElse(prefix, "").equals(path.root() + folder)) {
            throw new StoreFault(StoreFault.Kind.NO_LISTING, "it does not name the bucket and the prefix");
        }
        if (truncated == null || (truncated && Utils.isNullOrEmpty(next))) {
            throw new StoreFault(StoreFault.Kind.NO_LISTING, "it does not say where it ends");
        }
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        try {
            for (var page : client.listObjectVersionsPaginator(request ->
                    request.bucket(path.bucket()).prefix(path.root() + folder).encodingType("url"))) {
                requireListing(folder, page.name(), page.prefix(), page.isTruncated(), page.nextKeyMarker());
                Stream<StoredVersion> versions = page.versions().stream()
                        .map(file -> version(file.key(), file.versionId(), file.size(), file.lastModified()));
                Stream<StoredVersion> markers = page.deleteMarkers().stream()
                        .map(marker -> version(marker.key(), marker.versionId(), 0, marker.lastModified()));
                if (!Stream.concat(versions, markers).allMatch(each)) {
                    return;
                }
                if (!page.isTruncated() && (page.hasVersions() || page.hasDeleteMarkers())) {
                    return;
                }
            }
        } catch (S3Exception e) {
            if (e.statusCode() != NOT_IMPLEMENTED) {
                throw e;
            }
            requireUnversioned();
        }
        // A store without versioning either answers 501 or returns what looks like an empty list.
        for (var files = files(folder, "").iterator(); files.hasNext(); ) {
            if (!each.test(StoredVersion.of(files.next()))) {
                return;
            }
        }
    }

    private StoredVersion version(String key, @Nullable String id, long size, Instant modified) {
        return new StoredVersion(path.relative(key), id, size, modified, false);
    }

    private void requireUnversioned() {
        try {
            if (client.getBucketVersioning(request -> request.bucket(path.bucket()))
                            .statusAsString()
                    != null) {
                throw new StoreFault(StoreFault.Kind.NO_LISTING, "the bucket keeps versions, and does not list them");
            }
        } catch (S3Exception e) {
            if (e.statusCode() != NOT_IMPLEMENTED) {
                throw e;
            }
        }
    }

    @Override
    public void delete(StoredVersion version) {
        client.deleteObject(request ->
                request.bucket(path.bucket()).key(path.root() + version.key()).versionId(version.id()));
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        pages(folder, "/", "")
                .flatMap(page -> page.commonPrefixes().stream())
                .forEach(common -> each.accept(path.child(folder, common.prefix())));
    }

    @Override
    public Optional<InputStream> open(String key, long offset) {
        try {
            var body = client.getObject(request -> request.bucket(path.bucket())
                    .key(path.root() + key)
                    .range(offset == 0 ? null : "bytes=" + offset + "-"));
            return Optional.of(new Download(body, body::abort));
        } catch (NoSuchKeyException absent) {
            return Optional.empty();
        } catch (S3Exception e) {
            // If the keys may list only a prefix, Amazon S3 answers 403 instead of 404 for a missing file.
            if (e.statusCode() == HttpURLConnection.HTTP_FORBIDDEN
                    && files(key, "").noneMatch(file -> file.key().equals(key))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public Upload create(String key) {
        return new S3Upload(client, path.bucket(), path.root() + key, encryption);
    }

    @Override
    public void write(String key, byte[] content) {
        // A bucket with Object Lock requires a checksum, and every store supports MD5.
        client.putObject(
                request -> request.bucket(path.bucket())
                        .key(path.root() + key)
                        .serverSideEncryption(encryption)
                        .contentMD5(software.amazon.awssdk.utils.Md5Utils.md5AsBase64(content)),
                RequestBody.fromBytes(content));
    }

    @Override
    public void close() {
        client.close();
    }
}
