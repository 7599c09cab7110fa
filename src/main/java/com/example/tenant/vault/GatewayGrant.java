package com.example.tenant.vault;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Permission to read one location of one archive through the workers' {@link Gateway}, for a few days. A restore gets this
 * in place of the location's keys. It is signed, so the gateway needs no record of it.
 */
public record GatewayGrant(String archiveUid, String location) {
    /** The Secret of the operator's namespace that has the signing key. */
    public static final StoreConfig.SecretKey SIGNING_KEY =
            new StoreConfig.SecretKey(Names.VAULT_WORKERS + "-gateway", "key");

    static final String BUCKET = "archives";

    /** A token stays the same for a day, so renewing it rarely costs a write. */
    private static final int VALID_DAYS = 2;

    /** The gateway as an S3 store. Its one Secret is that of {@link #credentials}. */
    public static StoreConfig store(TenantArchive view, String url) {
        Function<String, Map<String, String>> key = name -> Map.of("name", Names.VAULT_WORKERS, "key", name);
        StoreConfig.Wal wal = requireNonNull(view.getSpec().objectStore()).wal();
        return Json.as(
                Map.of(
                        "destinationPath",
                        "s3://" + BUCKET + "/" + view.name() + "/" + Locations.id(view),
                        "endpointURL",
                        url,
                        "wal",
                        new StoreConfig.Wal(null, null, wal == null ? null : wal.maxParallel()),
                        "s3Credentials",
                        Map.of(
                                "accessKeyId",
                                key.apply("id"),
                                "secretAccessKey",
                                key.apply("id"),
                                "sessionToken",
                                key.apply("token"))),
                StoreConfig.class);
    }

    /** The view that a store from {@link #store} reads. */
    public static Optional<TenantArchive> viewAt(String destinationPath, TenantArchive archive) {
        String start = "s3://" + BUCKET + "/" + archive.name() + "/";
        return destinationPath.startsWith(start)
                ? Locations.find(archive, destinationPath.substring(start.length()))
                : Optional.empty();
    }

    public static GatewayGrant of(TenantArchive view) {
        return new GatewayGrant(view.uid(), Locations.id(view));
    }

    /** Only the token counts. S3 clients need the other two values, and sign with them. */
    public Secret credentials(String signingKey, Instant now) {
        UnaryOperator<String> encoded =
                text -> Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
        return new SecretBuilder()
                .addToData("id", encoded.apply("gateway-" + location))
                .addToData("token", encoded.apply(token(signingKey, day(now) + VALID_DAYS)))
                .build();
    }

    boolean isGivenBy(String token, String signingKey, Instant now) {
        return LongStream.rangeClosed(day(now), day(now) + VALID_DAYS + 1)
                .anyMatch(lastDay -> MessageDigest.isEqual(
                        token(signingKey, lastDay).getBytes(StandardCharsets.UTF_8),
                        token.getBytes(StandardCharsets.UTF_8)));
    }

    private static long day(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
    }

    private String token(String signingKey, long lastDay) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(signingKey.getBytes(StandardCharsets.UTF_8), mac.getAlgorithm()));
            return HexFormat.of()
                    .formatHex(mac.doFinal(
                            (archiveUid + " " + location + " " + lastDay).getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
