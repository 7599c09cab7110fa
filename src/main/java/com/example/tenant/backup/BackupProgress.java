package com.example.tenant.backup;

import com.example.tenant.cnpg.BackupFacts;
import java.util.List;
import java.util.Optional;

/**
 * How far a {@link BackupRequest} is.
 *
 * @param attempts the request's own Backups, oldest first
 * @param queueHead the Backup that CloudNativePG runs now or next, whoever asked for it
 */
public record BackupProgress(List<BackupFacts> attempts, Optional<BackupFacts> queueHead) {
    /** Empty until the request's Backup has been created. */
    public Optional<BackupFacts> latest() {
        return attempts.stream().reduce((older, newer) -> newer);
    }

    /** The latest attempt, once it has completed or failed. */
    public Optional<BackupFacts> ended() {
        return latest().filter(backup -> !backup.unfinished());
    }
}
