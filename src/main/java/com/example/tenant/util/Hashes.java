package com.example.tenant.util;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Short digests, for names that must differ and for noticing a change. */
public final class Hashes {
    private Hashes() {}

    /** Takes only text, so that no stored name depends on how a Java type prints itself. Never change the result. */
    public static String of(@Nullable String... parts) {
        try {
            byte[] text = ("[" + String.join(", ", parts) + "]").getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, 4);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Hashes the values as JSON with sorted keys. Unset fields are left out, so a new field changes nothing. */
    public static String ofJson(@Nullable Object... values) {
        return of(Stream.of(values).map(value -> Json.write(Json.sorted(value))).toArray(String[]::new));
    }
}
