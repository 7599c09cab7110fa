package com.example.tenant.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stored version of a file.
 *
 * @param id the store's version ID; null for the current version
 * @param softDeleted whether it is deleted already, and the store keeps it for a period that cannot be shortened
 */
public record StoredVersion(String key, @Nullable String id, long size, Instant modified, boolean softDeleted) {
    public static StoredVersion of(StoredFile file) {
        return new StoredVersion(file.key(), null, file.size(), file.modified(), false);
    }
}
