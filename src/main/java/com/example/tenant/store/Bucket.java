package com.example.tenant.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The files below one destinationPath. Keys are relative to it. Failures are thrown as {@link StoreFault}. */
public interface Bucket extends AutoCloseable {

    /** Passes each file whose key begins with the prefix to {@code each}, as its page arrives. */
    default void list(String prefix, Consumer<StoredFile> each) {
        listAfter(prefix, "", file -> {
            each.accept(file);
            return true;
        });
    }

    /** Like {@link #list}, for the keys after that one, in order and until {@code each} returns false. */
    void listAfter(String prefix, String after, Predicate<StoredFile> each);

    /** Passes the name of each direct subfolder to {@code each}. The root is ""; other folders end in a slash. */
    void folders(String folder, Consumer<String> each);

    /** Streams the file from the offset on. Empty if it does not exist. An offset must be 0 or inside the file. */
    Optional<InputStream> open(String key, long offset);

    /** The start of the file. */
    default Optional<byte[]> read(String key, int limit) {
        return open(key, 0).map(body -> {
            try (body) {
                return body.readNBytes(limit);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Begins a file that replaces none. Sends no request yet. */
    Upload create(String key);

    void write(String key, byte[] content);

    /** Passes every version and delete marker below the folder to {@code each}, until that returns false. */
    void versions(String folder, Predicate<StoredVersion> each);

    /** Only {@link Eraser} may call this. Deleting a version that does not exist is not an error. */
    void delete(StoredVersion version);

    @Override
    default void close() {}
}
