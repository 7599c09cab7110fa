package com.example.tenant.vault;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.StoreFault;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoredFile;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a restore read one archive's backups from a vault of any kind, without its keys. It answers the S3 requests that
 * Barman's restore sends: HeadBucket, ListObjectsV2, HeadObject and GetObject. It can write nothing.
 *
 * @param archives finds an archive by its name
 */
@Shell
public record Gateway(
        Function<String, @Nullable TenantArchive> archives, Buckets buckets, StoreSecrets secrets, InstantSource clock)
        implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    private static final String ROOT = "/" + GatewayGrant.BUCKET;
    private static final int PAGE = 1000;

    /** The archive, the location, the server's folder, and a key or prefix in which no name is empty or a dot. */
    private static final Pattern KEY =
            Pattern.compile("(([-a-z0-9.]+)/([0-9a-f]+)/)(([-\\w.]+)/(?:base|wals)(?:/\\w[\\w.]*)*/?)");

    private static final Pattern RANGE = Pattern.compile("bytes=([0-9]{1,18})-([0-9]{0,18})");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        // Skips a body first. A client can miss an answer that comes right behind "100 Continue", and wait for it.
        exchange.getRequestBody().close();

        try {
            answer(exchange);
        } catch (StoreFault | Problem e) {
            LOG.warn("A restore could not read from a location: {}", Messages.printable(Messages.cause(e)));
            if (exchange.getResponseCode() > 0) {
                // Dropping the connection shows the client that the body is not whole.
                throw new IOException(e);
            }
            error(exchange, HttpURLConnection.HTTP_UNAVAILABLE, "ServiceUnavailable");
        }
        exchange.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        boolean ofBucket = path.equals(ROOT) || path.equals(ROOT + "/");
        String method = exchange.getRequestMethod();
        if (ofBucket && method.equals("HEAD")) {
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, -1);
            return;
        }
        Map<String, String> query = new HashMap<>();
        Stream.of(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1))
                .map(pair -> pair.split("=", 2))
                .forEach(pair ->
                        query.put(pair[0], pair.length < 2 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8)));
        Matcher key =
                KEY.matcher(ofBucket ? query.getOrDefault("prefix", "") : path.replaceFirst("^" + ROOT + "/", ""));
        ArchiveSpec granted = key.matches() && method.matches("GET|HEAD") ? granted(exchange, key) : null;
        if (granted == null) {
            error(exchange, HttpURLConnection.HTTP_FORBIDDEN, "AccessDenied");
            return;
        }
        try (Bucket bucket =
                buckets.open(requireNonNull(granted.objectStore()), Optionals.orEmpty(granted.sidecarEnv()), secrets)) {
            if (ofBucket) {
                list(exchange, bucket, key.group(1), key.group(4), query);
            } else {
                send(exchange, bucket, key.group(4));
            }
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private @Nullable ArchiveSpec granted(HttpExchange exchange, Matcher key) {
        String token = requireNonNullElse(exchange.getRequestHeaders().getFirst("X-Amz-Security-Token"), "");
        return Optional.ofNullable(archives.apply(key.group(2)))
                .flatMap(archive -> Locations.find(archive, key.group(3)))
                .filter(view -> GatewayGrant.of(view)
                        .isGivenBy(token, secrets.apply(GatewayGrant.SIGNING_KEY), clock.instant()))
                .map(TenantArchive::getSpec)
                .filter(spec ->
                        spec.objectStore() != null && spec.serverName().equals(key.group(5)) && !spec.erasingOrErased())
                .orElse(null);
    }

    /** {@code root} is what the client's keys have before the bucket's. */
    private static void list(
            HttpExchange exchange, Bucket bucket, String root, String prefix, Map<String, String> query)
            throws IOException, XMLStreamException {
        boolean delimited = "/".equals(query.get("delimiter"));
        NavigableMap<String, StoredFile> entries = new TreeMap<>();
        String after = query.getOrDefault("continuation-token", "");
        bucket.listAfter(prefix, after, file -> {
            int slash = delimited ? file.key().indexOf('/', prefix.length()) : -1;
            String entry = slash < 0 ? file.key() : file.key().substring(0, slash + 1);
            if (entry.compareTo(after) > 0 && KEY.matcher(root + entry).matches()) {
                entries.put(entry, file);
            }
            return entries.size() < PAGE;
        });
        var body = new ByteArrayOutputStream();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(body, "UTF-8");
        xml.writeStartElement("ListBucketResult");
        element(xml, "Name", GatewayGrant.BUCKET);
        element(xml, "Prefix", root + prefix);
        element(xml, "KeyCount", entries.size());
        element(xml, "IsTruncated", entries.size() == PAGE);
        if (entries.size() == PAGE) {
            element(xml, "NextContinuationToken", entries.lastKey());
        }
        for (var entry : entries.entrySet()) {
            boolean folder = entry.getKey().endsWith("/");
            xml.writeStartElement(folder ? "CommonPrefixes" : "Contents");
            element(xml, folder ? "Prefix" : "Key", root + entry.getKey());
            if (!folder) {
                element(xml, "Size", entry.getValue().size());
                element(xml, "LastModified", entry.getValue().modified());
            }
            xml.writeEndElement();
        }
        xml.writeEndElement();
        xml.close();
        respond(exchange, HttpURLConnection.HTTP_OK, body.toByteArray());
    }

    private static void element(XMLStreamWriter xml, String name, Object value) throws XMLStreamException {
        xml.writeStartElement(name);
        xml.writeCharacters(value.toString());
        xml.writeEndElement();
    }

    private static void send(HttpExchange exchange, Bucket bucket, String key) throws IOException {
        List<StoredFile> first = new ArrayList<>();
        bucket.listAfter(key, "", file -> !first.add(file));
        if (first.isEmpty() || !first.get(0).key().equals(key)) {
            error(exchange, HttpURLConnection.HTTP_NOT_FOUND, "NoSuchKey");
            return;
        }
        long size = first.get(0).size();
        var headers = exchange.getResponseHeaders();
        headers.set(
                "Last-Modified",
                DateTimeFormatter.RFC_1123_DATE_TIME.format(
                        first.get(0).modified().atOffset(ZoneOffset.UTC)));
        if (exchange.getRequestMethod().equals("HEAD") || size == 0) {
            headers.set("Content-Length", String.valueOf(size));
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, -1);
            return;
        }
        Matcher range =
                RANGE.matcher(requireNonNullElse(exchange.getRequestHeaders().getFirst("Range"), ""));
        boolean partial = range.matches();
        long start = partial ? Long.parseLong(range.group(1)) : 0;
        long end = partial && !range.group(2).isEmpty() ? Math.min(size, Long.parseLong(range.group(2)) + 1) : size;
        if (start >= end) {
            error(exchange, 416, "InvalidRange");
            return;
        }
        try (InputStream body = bucket.open(key, start)
                .orElseThrow(() -> new StoreFault(StoreFault.Kind.FAILED, "a file went while it was read"))) {
            if (partial) {
                headers.set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + size);
            }
            exchange.sendResponseHeaders(
                    partial ? HttpURLConnection.HTTP_PARTIAL : HttpURLConnection.HTTP_OK, end - start);
            org.apache.commons.io.IOUtils.copyLarge(
                    body, exchange.getResponseBody(), 0, end - start, new byte[1 << 16]);
        }
    }

    private static void error(HttpExchange exchange, int status, String code) throws IOException {
        respond(exchange, status, ("<Error><Code>" + code + "</Code></Error>").getBytes(StandardCharsets.UTF_8));
    }

    private static void respond(HttpExchange exchange, int status, byte[] xml) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", "application/xml");
        exchange.sendResponseHeaders(status, head ? -1 : xml.length);
        if (!head) {
            exchange.getResponseBody().write(xml);
        }
    }
}
