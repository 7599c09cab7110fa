package com.example.tenant.store;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one Barman folder holds, without stray files.
 *
 * @param bases oldest first, without those that are running or failed
 * @param histories by timeline
 */
public record FolderListing(
        List<Base> bases, int segmentSize, WalIndex wal, NavigableMap<Long, History> histories, long bytes) {

    /**
     * One folder under base/.
     *
     * @param flaw why there is no info, unless it is in cold storage
     * @param parts the numbers of the tar files that are there, by "data" or a tablespace's OID
     */
    public record Base(
            String id,
            @Nullable BackupInfo info,
            @Nullable String flaw,
            Map<String, Set<Integer>> parts,
            long bytes,
            Keep keep) {
        public boolean cold() {
            return info == null && flaw == null;
        }
    }

    /** What Barman's keep mark exempts from retention: the backup with all later WAL, or only with what makes it consistent. */
    public enum Keep {
        NONE,
        FULL,
        STANDALONE
    }

    /** A history file. {@code content} is null if it cannot be understood. */
    public record History(@Nullable TimelineHistory content, Instant stored) {}

    /** The version of PostgreSQL that wrote the newest base backup. */
    public @Nullable Integer major() {
        return bases.stream()
                .flatMap(base -> Stream.ofNullable(base.info()))
                .reduce((older, newer) -> newer)
                .map(BackupInfo::major)
                .orElse(null);
    }
}
