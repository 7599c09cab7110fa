package com.example.tenant.store;

/**
 * A file that is sent in parts, and exists only once its last part is there. Each part but the last is a whole number of
 * MiB, and at least 5 MiB. The array may be used again when a call has returned.
 */
public interface Upload {
    void part(byte[] bytes, int length);

    /** Throws a {@link StoreFault} of the kind EXISTS if the store has a file of that name. */
    void finish(byte[] bytes, int length);

    /** Gives up the parts, where the store does not do that by itself. */
    default void abort() {}
}
