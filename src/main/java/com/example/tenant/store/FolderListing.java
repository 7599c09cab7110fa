package com.example.tenant.store;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contents of one Barman folder, without unknown files.
 *
 * @param bases oldest first, without those that are running or failed
 * @param histories by timeline
 */
public record FolderListing(
        List<Base> bases, int segmentSize, WalIndex wal, NavigableMap<Long, History> histories, long bytes) {

    /**
     * One folder under base/.
     *
     * @param flaw why {@code info} is null; null if the reason is cold storage
     * @param parts the numbers of the tar files that are there, by "data" or a tablespace's OID
     * @param keptByRule whether a retention rule has marked it, see {@link KeepMarks}
     */
    public record Base(
            String id,
            @Nullable BackupInfo info,
            @Nullable String flaw,
            Map<String, Set<Integer>> parts,
            long bytes,
            Keep keep,
            boolean keptByRule) {}

    /** Barman's keep mark. FULL keeps a backup with all later WAL; STANDALONE only with the WAL it needs to start. */
    public enum Keep {
        NONE,
        FULL,
        STANDALONE
    }

    /** A timeline history file. {@code content} is null if it cannot be parsed. */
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
