package com.example.tenant.store;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** Streams a file in parts, so that memory is bounded and a store's failure stays a {@link StoreFault}. */
final class StoredBytes extends InputStream {
    private static final int PART = 2 << 20;

    private final Bucket bucket;
    private final String key;
    private ByteArrayInputStream part = new ByteArrayInputStream(new byte[0]);
    private long fetched;

    StoredBytes(Bucket bucket, String key) {
        this.bucket = bucket;
        this.key = key;
    }

    private ByteArrayInputStream current() {
        if (part.available() == 0) {
            byte[] bytes = bucket.read(key, fetched, PART).orElse(new byte[0]);
            fetched += bytes.length;
            part = new ByteArrayInputStream(bytes);
        }
        return part;
    }

    @Override
    public int read() {
        return current().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        return length == 0 ? 0 : current().read(into, offset, length);
    }
}
