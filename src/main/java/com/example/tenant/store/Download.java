package com.example.tenant.store;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The body of an answer. Closing it before its end drops the connection, so that the rest is not downloaded. */
final class Download extends FilterInputStream {
    private final Closeable disconnect;

    Download(InputStream body, Closeable disconnect) {
        super(body);
        this.disconnect = disconnect;
    }

    @Override
    public void close() throws IOException {
        try (InputStream body = in) {
            if (body.read() >= 0) {
                disconnect.close();
            }
        }
    }
}
