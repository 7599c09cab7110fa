package com.example.tenant.store;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Wraps each request to a bucket.
 *
 * @param check runs before each request and at each entry of a listing, and throws to stop the work
 * @param translate turns what a request throws into what the caller gets
 */
record GuardedBucket(Bucket bucket, Runnable check, UnaryOperator<RuntimeException> translate) implements Bucket {
    @Override
    public void list(String folder, Consumer<StoredFile> each) {
        run(() -> bucket.list(folder, each.andThen(file -> check.run())));
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        run(() -> bucket.folders(folder, each.andThen(name -> check.run())));
    }

    @Override
    public Optional<byte[]> read(String key, long offset, int limit) {
        check.run();
        try {
            return bucket.read(key, offset, limit);
        } catch (RuntimeException e) {
            throw translate.apply(e);
        }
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
        check.run();
        try {
            request.run();
        } catch (RuntimeException e) {
            throw translate.apply(e);
        }
    }
}
