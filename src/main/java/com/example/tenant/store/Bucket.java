package com.example.tenant.store;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The files below one destinationPath. Keys are relative to it. Failures are thrown as {@link StoreFault}. */
public interface Bucket extends AutoCloseable {

    /** Passes each file below the folder to {@code each} as its page arrives, in no particular order. */
    void list(String folder, Consumer<StoredFile> each);

    /** Passes the name of each direct subfolder to {@code each}. The root is ""; other folders end in a slash. */
    void folders(String folder, Consumer<String> each);

    /** The file's bytes from the offset on, or empty if the file does not exist. An offset past its end gives none. */
    Optional<byte[]> read(String key, long offset, int limit);

    default Optional<byte[]> read(String key, int limit) {
        return read(key, 0, limit);
    }

    void write(String key, byte[] content);

    /** Passes every version and delete marker below the folder to {@code each}, until that returns false. */
    void versions(String folder, Predicate<StoredVersion> each);

    /** Only {@link Eraser} may call this. Deleting a version that does not exist is not an error. */
    void delete(StoredVersion version);

    @Override
    default void close() {}
}
