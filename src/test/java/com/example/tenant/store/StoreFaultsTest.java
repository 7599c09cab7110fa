package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.rig.FixedIdentity;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Unchecked;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each provider's client against a server that misbehaves. */
class StoreFaultsTest {
    private static final String SECRET = "c2VjcmV0LWtleQ==";

    private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));

    /** 0 never answers. */
    private volatile int status;

    private volatile String page;
    private volatile Map<String, String> headers = Map.of("Content-Type", "application/xml");

    @BeforeEach
    void start() {
        server.createContext("/", exchange -> {
            requests.add(exchange);
            exchange.getRequestBody().readAllBytes();
            if (status != 0) {
                // As S3 does for a wrong signature, it repeats what it was sent.
                byte[] body = (page != null
                                ? page
                                : "<Error><Code>Refused</Code><Message>" + SECRET + "</Message></Error>")
                        .getBytes(StandardCharsets.UTF_8);
                headers.forEach(exchange.getResponseHeaders()::add);
                exchange.sendResponseHeaders(status, body.length);
                exchange.getResponseBody().write(body);
                exchange.close();
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Bucket open(String provider) {
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        StoreConfig config = switch (provider) {
            case "s3" ->
                LocalStore.config(
                        "{destinationPath: 's3://b/p', endpointURL: '%s', s3Credentials: {accessKeyId: {name: id}, secretAccessKey: {name: '%s'}}}",
                        url, SECRET);
            case "azure" ->
                LocalStore.config(
                        "{destinationPath: '%1$s/a/b/p', azureCredentials: {connectionString: {name: 'AccountName=a;AccountKey=%2$s;BlobEndpoint=%1$s/a'}}}",
                        url, SECRET);
            default ->
                LocalStore.config(
                        "{destinationPath: 'gs://b/p', endpointURL: '%s', googleCredentials: {gkeEnvironment: true}}",
                        url);
        };
        return new CloudBuckets(new FixedIdentity(), status == 0 ? Duration.ofMillis(300) : Duration.ofSeconds(30))
                .open(config, List.of(), StoreConfig.SecretKey::name);
    }

    static Stream<Arguments> faults() {
        return Stream.of("s3", "azure", "google")
                .flatMap(provider -> Stream.of(
                        Arguments.of(provider, 403, StoreFault.Kind.DENIED),
                        Arguments.of(provider, 404, StoreFault.Kind.FAILED),
                        Arguments.of(provider, 500, StoreFault.Kind.SERVER_ERROR),
                        Arguments.of(provider, 502, StoreFault.Kind.SERVER_ERROR),
                        Arguments.of(provider, 503, StoreFault.Kind.THROTTLED),
                        Arguments.of(provider, 0, StoreFault.Kind.TIMED_OUT),
                        Arguments.of(provider, -1, StoreFault.Kind.UNREACHABLE)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void eachFaultGivesItsCauseAndNoSecret(String provider, int answer, StoreFault.Kind kind) {
        status = answer;
        try (Bucket bucket = open(provider)) {
            if (answer < 0) {
                server.stop(0);
            }
            assertThatThrownBy(() -> bucket.list("db/", file -> {}))
                    .hasMessageNotContaining(SECRET)
                    .hasNoCause()
                    .isInstanceOfSatisfying(
                            StoreFault.class,
                            fault -> assertThat(fault.kind())
                                    .as(fault.getMessage())
                                    .isEqualTo(kind));
        }
        if (answer > 0 && kind != StoreFault.Kind.SERVER_ERROR) {
            assertThat(requests).as("only throttling is tried again").hasSize(answer == 503 ? Connection.ATTEMPTS : 1);
        }
    }

    @Test
    void s3IsSentNoneOfTheNewerChecksums() {
        status = 403;
        try (Bucket bucket = open("s3")) {
            assertThatThrownBy(() -> bucket.write("db/archive.json", new byte[9]))
                    .isInstanceOf(StoreFault.class);
            assertThatThrownBy(() -> bucket.read("db/archive.json", 9)).isInstanceOf(StoreFault.class);
        }
        assertThat(requests)
                .filteredOn(request -> request.getRequestURI().getQuery() == null)
                .hasSize(2)
                .allSatisfy(request -> {
                    assertThat(request.getRequestURI().getPath()).isEqualTo("/b/p/db/archive.json");
                    assertThat(request.getRequestHeaders().entrySet().toString().toLowerCase(Locale.ROOT))
                            .doesNotContain("checksum", "trailer", "aws-chunked");
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "googleCredentials: {applicationCredentials: {name: '{\"type\": \"external_account\", \"private_key\": \"hunter2\"}'}}",
                "googleCredentials: {applicationCredentials: {name: hunter2}}",
                "azureCredentials: {connectionString: {name: 'AccountKey hunter2'}}",
                "endpointCA: {name: hunter2}, s3Credentials: {}",
                "wal: {}"
            })
    void settingsThatCannotWorkAreNamedWithoutTheirSecrets(String settings) {
        assertThatThrownBy(() -> LocalStore.open(LocalStore.config(
                        "{destinationPath: 'http://127.0.0.1:1/a/b', endpointURL: 'http://127.0.0.1:1', %s}",
                        settings)))
                .hasMessageContaining("settings cannot be used")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        s3     | text/html        | <html><body>Sign in</body></html>
        s3     | application/xml  | <ListBucketResult><Name>other</Name><Prefix>p/db/</Prefix><IsTruncated>false</IsTruncated></ListBucketResult>
        s3     | application/xml  | <ListBucketResult><Name>b</Name><Prefix>q/</Prefix><IsTruncated>false</IsTruncated></ListBucketResult>
        s3     | application/xml  | <ListBucketResult><Name>b</Name><Prefix>p/db/</Prefix><IsTruncated>true</IsTruncated></ListBucketResult>
        s3     | application/xml  | <ListBucketResult><Name>b</Name><Prefix>p/db/</Prefix></ListBucketResult>
        azure  | text/html        | <html><body>Sign in</body></html>
        google | text/html        | <html><body>Sign in</body></html>
        google | application/json | {}
        """)
    void whatIsNoWholeListingOfThatFolderIsNeverTakenForAnEmptyOne(String provider, String type, String body) {
        status = 200;
        page = body;
        headers = Map.of("Content-Type", type);
        try (Bucket bucket = open(provider)) {
            assertThatThrownBy(() -> bucket.list("db/", file -> {})).isInstanceOf(StoreFault.class);
            assertThatThrownBy(() -> bucket.folders("db/", name -> {})).isInstanceOf(StoreFault.class);
            assertThatThrownBy(() -> bucket.versions("db/", version -> true)).isInstanceOf(StoreFault.class);
        }
    }

    @Test
    void azuresDirectoriesAreNoFilesAndItsArchiveTierIsCold() {
        String blob =
                "<Blob><Name>p/db/%s</Name><Properties><Last-Modified>Sun, 01 Mar 2026 00:00:00 GMT</Last-Modified><Content-Length>0</Content-Length>%s</Properties>%s</Blob>";
        status = 200;
        headers = Map.of("Content-Type", "application/xml", "x-ms-request-id", "1");
        page = "<EnumerationResults><Blobs>"
                + blob.formatted("base", "", "<Metadata><hdi_isfolder>true</hdi_isfolder></Metadata>")
                + blob.formatted("archive.json", "<AccessTier>Archive</AccessTier>", "")
                + "</Blobs><NextMarker/></EnumerationResults>";
        List<Object> found = new ArrayList<>();
        try (Bucket bucket = open("azure")) {
            bucket.versions("db/", version -> found.add(version.key()));
            bucket.list("db/", file -> found.add(file.cold()));
        }
        assertThat(found).containsExactly("db/archive.json", true);
    }

    @Test
    void s3SaysWhichFilesAreColdAndIsAskedInTheRegionOfTheSidecarsVariables() {
        status = 200;
        page =
                "<ListBucketResult><Name>b</Name><Prefix>db/</Prefix><IsTruncated>false</IsTruncated><Contents><Key>db/a</Key><Size>1</Size>"
                        + "<LastModified>2026-03-01T00:00:00Z</LastModified><StorageClass>DEEP_ARCHIVE</StorageClass></Contents></ListBucketResult>";
        List<StoredFile> files = new ArrayList<>();
        try (Bucket bucket = new CloudBuckets(new FixedIdentity(), Duration.ofSeconds(30))
                .open(
                        LocalStore.s3("http://127.0.0.1:" + server.getAddress().getPort(), "s3://b"),
                        List.of(new Variable("AWS_DEFAULT_REGION", "garage")),
                        StoreConfig.SecretKey::name)) {
            bucket.list("db/", files::add);
        }
        assertThat(files).singleElement().matches(StoredFile::cold);
        assertThat(requests.get(0).getRequestHeaders().getFirst("Authorization"))
                .contains("/garage/s3/");
    }

    @Test
    void s3IsAskedAgainInTheRegionThatItNames() {
        status = 400;
        page = "<Error><Code>AuthorizationHeaderMalformed</Code></Error>";
        headers = Map.of("Content-Type", "application/xml", "x-amz-bucket-region", "eu-north-9");
        try (Bucket bucket = open("s3")) {
            assertThatThrownBy(() -> bucket.list("db/", file -> {})).isInstanceOf(StoreFault.class);
        }
        assertThat(requests)
                .last()
                .matches(request ->
                        request.getRequestHeaders().getFirst("Authorization").contains("/eu-north-9/s3/"));
    }
}
