package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Optionals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.GeneralSecurityException;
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
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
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
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials(connection, keys))
                .region(
                        keys.region() == null
                                ? Region.US_EAST_1
                                : Region.of(connection.secret(keys.region(), "region")))
                // The mode "auto" would ask the instance's metadata service.
                .defaultsMode(DefaultsMode.STANDARD)
                // Many stores refuse the checksums that the SDK has sent unasked since 2025.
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
        client = (config.endpointURL() == null
                        ? builder.crossRegionAccessEnabled(true)
                        : builder.endpointOverride(URI.create(config.endpointURL()))
                                .forcePathStyle(true))
                .build();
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

    static Optional<StoreFault> answerIn(Throwable failure) {
        return failure instanceof S3Exception answer
                ? Optional.of(StoreFault.ofAnswer(
                        answer.statusCode(),
                        answer.awsErrorDetails() == null
                                ? null
                                : answer.awsErrorDetails().errorCode()))
                : Optional.empty();
    }

    @Override
    public void list(String folder, Consumer<StoredFile> each) {
        files(folder).forEach(each);
    }

    private Stream<StoredFile> files(String folder) {
        return client
                .listObjectsV2Paginator(request -> request.bucket(path.bucket())
                        .prefix(path.root() + folder)
                        .encodingType("url"))
                .contents()
                .stream()
                .map(file -> new StoredFile(path.relative(file.key()), file.size(), file.lastModified()));
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        boolean any = false;
        try {
            for (var page : client.listObjectVersionsPaginator(request ->
                    request.bucket(path.bucket()).prefix(path.root() + folder).encodingType("url"))) {
                any |= !page.versions().isEmpty() || !page.deleteMarkers().isEmpty();
                if (!Stream.concat(
                                page.versions().stream()
                                        .map(file -> new StoredVersion(
                                                path.relative(file.key()),
                                                file.versionId(),
                                                file.size(),
                                                file.lastModified(),
                                                false)),
                                page.deleteMarkers().stream()
                                        .map(marker -> new StoredVersion(
                                                path.relative(marker.key()),
                                                marker.versionId(),
                                                0,
                                                marker.lastModified(),
                                                false)))
                        .allMatch(each)) {
                    return;
                }
            }
        } catch (S3Exception e) {
            if (e.statusCode() != NOT_IMPLEMENTED) {
                throw e;
            }
        }
        // A store that knows no versions either says so, or answers with what reads as an empty list.
        if (!any) {
            for (var files = files(folder).iterator(); files.hasNext(); ) {
                if (!each.test(StoredVersion.of(files.next()))) {
                    return;
                }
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
        client.listObjectsV2Paginator(request -> request.bucket(path.bucket())
                        .prefix(path.root() + folder)
                        .delimiter("/")
                        .encodingType("url"))
                .commonPrefixes()
                .forEach(common -> each.accept(path.child(folder, common.prefix())));
    }

    @Override
    public Optional<byte[]> read(String key, long offset, int limit) {
        try (var body = client.getObject(request -> request.bucket(path.bucket())
                .key(path.root() + key)
                .range(offset == 0 ? null : "bytes=" + offset + "-"))) {
            byte[] start = body.readNBytes(limit);
            if (start.length == limit) {
                // Closing would download the rest.
                body.abort();
            }
            return Optional.of(start);
        } catch (NoSuchKeyException absent) {
            return Optional.empty();
        } catch (S3Exception e) {
            if (e.statusCode() != StoreFault.RANGE_NOT_SATISFIABLE) {
                throw e;
            }
            return Optional.of(new byte[0]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void write(String key, byte[] content) {
        // A bucket with Object Lock takes no file without a checksum, and every store knows this one.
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
