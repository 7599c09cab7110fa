package com.example.tenant.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stored version of a file.
 *
 * @param id the store's; null for the file as it stands
 * @param softDeleted whether it was deleted already, and the store keeps it for a time that no request shortens
 */
public record StoredVersion(String key, @Nullable String id, long size, Instant modified, boolean softDeleted) {
    public static StoredVersion of(StoredFile file) {
        return new StoredVersion(file.key(), null, file.size(), file.modified(), false);
    }
}
