package com.example.tenant.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wraps each request to a bucket.
 *
 * @param check runs before each request and at each entry of a listing, and throws to stop the work
 * @param translate turns what a request throws into what the caller gets
 */
public record GuardedBucket(Bucket bucket, Runnable check, UnaryOperator<RuntimeException> translate)
        implements Bucket {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedBucket.class);

    @Override
    public void listAfter(String prefix, String after, Predicate<StoredFile> each) {
        run(() -> bucket.listAfter(prefix, after, file -> {
            check.run();
            return each.test(file);
        }));
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        run(() -> bucket.folders(folder, each.andThen(name -> check.run())));
    }

    /** The stream throws no IOException, so that a store's failure is never taken for a damaged file. */
    @Override
    public Optional<InputStream> open(String key, long offset) {
        return call(() -> bucket.open(key, offset)).map(body -> new InputStream() {
            @Override
            public int read() {
                return call(body::read);
            }

            @Override
            public int read(byte[] into, int from, int length) {
                return call(() -> body.read(into, from, length));
            }

            @Override
            public void close() {
                try {
                    body.close();
                } catch (IOException | RuntimeException e) {
                    LOG.debug("A download was not closed cleanly, after all that was wanted had been read");
                }
            }
        });
    }

    @Override
    public Upload create(String key) {
        Upload upload = bucket.create(key);
        return new Upload() {
            @Override
            public void part(byte[] bytes, int length) {
                run(() -> upload.part(bytes, length));
            }

            @Override
            public void finish(byte[] bytes, int length) {
                run(() -> upload.finish(bytes, length));
            }

            @Override
            public void abort() {
                try {
                    upload.abort();
                } catch (RuntimeException e) {
                    LOG.warn(
                            "An unfinished upload stays in the store: {}",
                            translate.apply(e).getMessage());
                }
            }
        };
    }

    @Override
    public void write(String key, byte[] content) {
        run(() -> bucket.write(key, content));
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        run(() -> bucket.versions(folder, version -> {
            check.run();
            return each.test(version);
        }));
    }

    @Override
    public void delete(StoredVersion version) {
        run(() -> bucket.delete(version));
    }

    @Override
    public void close() {
        bucket.close();
    }

    private void run(Runnable request) {
        call(() -> {
            request.run();
            return true;
        });
    }

    private interface Request<T> {
        T send() throws IOException;
    }

    private <T> T call(Request<T> request) {
        check.run();
        try {
            return request.send();
        } catch (IOException e) {
            throw translate.apply(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw translate.apply(e);
        }
    }
}
