package com.example.tenant.store;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The files below one destinationPath. Keys are relative to it. A fault is thrown as a {@link StoreFault}. */
public interface Bucket extends AutoCloseable {

    /** Hands over each file below the folder as its page arrives, in no certain order. */
    void list(String folder, Consumer<StoredFile> each);

    /** Hands over the name of each folder directly inside this one. The top is "", and any other ends in a slash. */
    void folders(String folder, Consumer<String> each);

    /** The file's bytes from the offset on, or empty if there is no such file. Beyond its end there are no bytes. */
    Optional<byte[]> read(String key, long offset, int limit);

    default Optional<byte[]> read(String key, int limit) {
        return read(key, 0, limit);
    }

    void write(String key, byte[] content);

    /** Hands over all that the store keeps below the folder, earlier versions and delete markers too, for as long as {@code each} wants more. */
    void versions(String folder, Predicate<StoredVersion> each);

    /** For {@link Eraser} alone. One that has gone already is no fault. */
    void delete(StoredVersion version);

    @Override
    default void close() {}
}
