package com.example.tenant.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one server's folder, with size limits, since anyone who has a tenant's keys can put anything there. */
public record BarmanFolder(Bucket bucket, String serverName) {
    public static final int MAX_FILE = 256 << 10;
    private static final int MAX_BASES = 5_000;
    private static final int MAX_PARTS = 50_000;
    private static final int MAX_HISTORIES = 2_000;
    private static final int MAX_FORKS = 200_000;
    private static final int MAX_FILES = 5_000_000;
    private static final int MAX_FOLDERS = 100_000;

    /** The sorted names of the subfolders. Skips names that neither the operator nor a person would choose. */
    public static List<String> namesIn(Bucket bucket, String folder) {
        Set<String> names = new TreeSet<>();
        var seen = new Limit(MAX_FOLDERS, "folders");
        bucket.folders(folder, name -> {
            seen.count(1);
            if (isName(name)) {
                names.add(name);
            }
        });
        return List.copyOf(names);
    }

    static boolean isName(String folder) {
        return folder.matches("[A-Za-z0-9][-A-Za-z0-9._]{0,199}");
    }

    public boolean hasWal() {
        return !namesIn(bucket, serverName + "/wals/").isEmpty();
    }

    public boolean hasBaseBackups() {
        return namesIn(bucket, serverName + "/base/").stream().anyMatch(name -> name.matches(BarmanNames.BACKUP_ID));
    }

    /**
     * Lists base backups before WAL, so that the listing includes the WAL of every finished backup in it.
     *
     * @param systemId the PostgreSQL system whose newest backup gives the WAL segment size; null for any system
     * @param usualSize the segment size to use if no backup gives one
     */
    public FolderListing read(@Nullable String systemId, int usualSize) {
        var bytes = new AtomicLong();
        List<FolderListing.Base> bases = bases(bytes);
        int size = bases.stream()
                .flatMap(base -> Stream.ofNullable(base.info()))
                .filter(info -> systemId == null || systemId.equals(info.systemId()))
                .reduce((older, newer) -> newer)
                .map(BackupInfo::segmentSize)
                .orElse(usualSize);
        var wal = new WalIndex();
        Map<String, StoredFile> historyFiles = new TreeMap<>();
        var histories = new Limit(MAX_HISTORIES, "history files");
        list("wals/", file -> {
            Matcher segment = BarmanNames.SEGMENT.matcher(file.key());
            if (segment.matches()) {
                bytes.addAndGet(file.size());
                // An empty or truncated segment is treated as missing.
                if (segment.group(3).isEmpty() ? file.size() == size : file.size() > 0) {
                    WalSegment.parse(segment.group(2), size).ifPresent(found -> {
                        wal.add(found, file.modified());
                        if (file.cold()) {
                            wal.noteCold(found);
                        }
                    });
                }
            } else if (BarmanNames.HISTORY.matcher(file.key()).matches()) {
                histories.count(1);
                historyFiles.put(file.key(), file);
            }
        });
        return new FolderListing(bases, size, wal, histories(historyFiles.values()), bytes.get());
    }

    public void list(String folder, Consumer<StoredFile> each) {
        var files = new Limit(MAX_FILES, "files");
        bucket.list(serverName + "/" + folder, file -> {
            files.count(1);
            each.accept(relative(file));
        });
    }

    /** The first {@code most} files of the subfolder after that key, by key. All keys are relative to this folder. */
    public NavigableMap<String, StoredFile> page(String folder, String after, int most) {
        NavigableMap<String, StoredFile> files = new TreeMap<>();
        bucket.listAfter(serverName + "/" + folder, after.isEmpty() ? "" : serverName + "/" + after, listed -> {
            StoredFile file = relative(listed);
            if (file.key().compareTo(after) > 0) {
                files.put(file.key(), file);
            }
            return files.size() < most;
        });
        return files;
    }

    private StoredFile relative(StoredFile file) {
        return new StoredFile(file.key().substring(serverName.length() + 1), file.size(), file.modified(), file.cold());
    }

    private List<FolderListing.Base> bases(AtomicLong total) {
        Set<String> others = new HashSet<>();
        Set<String> cold = new HashSet<>();
        Map<String, Map<String, Set<Integer>>> parts = new TreeMap<>();
        Map<String, Long> bytes = new HashMap<>();
        var folders = new Limit(MAX_BASES, "base backups");
        var tars = new Limit(MAX_PARTS, "tar files");
        list("base/", file -> {
            Matcher name = BarmanNames.BASE_FILE.matcher(file.key());
            if (name.matches()) {
                folders.count(parts.containsKey(name.group(1)) ? 0 : 1);
                Map<String, Set<Integer>> ofBase = parts.computeIfAbsent(name.group(1), id -> new TreeMap<>());
                boolean mark = file.key().contains(KeepMarks.FOLDER);
                long size = mark ? 0 : file.size();
                bytes.merge(name.group(1), size, Long::sum);
                total.addAndGet(size);
                if (name.group(2) == null) {
                    others.add(file.key());
                }
                if (file.cold() && !mark) {
                    cold.add(name.group(1));
                }
                if (name.group(2) != null && file.size() > 0) {
                    tars.count(1);
                    ofBase.computeIfAbsent(name.group(2), tar -> new TreeSet<>())
                            .add(name.group(3) == null ? 0 : Integer.parseInt(name.group(3)));
                }
            }
        });
        List<FolderListing.Base> bases = new ArrayList<>();
        parts.forEach((id, present) -> {
            long size = bytes.getOrDefault(id, 0L);
            // Like Barman, skip a folder without backup.info. It is left over from an upload or a deletion.
            if (!others.contains("base/" + id + "/backup.info")) {
                return;
            }
            FolderListing.Keep keep = others.contains("base/" + id + KeepMarks.KEEP)
                    ? new HoldMarks(this).keepOf(id)
                    : FolderListing.Keep.NONE;
            boolean byRule = others.contains("base/" + id + KeepMarks.RULE);
            var inColdStorage = new FolderListing.Base(id, null, null, present, size, keep, byRule);
            if (cold.contains(id)) {
                bases.add(inColdStorage);
                return;
            }
            try {
                BackupInfo.parse(text("base/" + id + "/backup.info", "")).ifPresent(info -> {
                    tars.count(info.tablespaces().size());
                    bases.add(new FolderListing.Base(id, info, null, present, size, keep, byRule));
                });
            } catch (IllegalArgumentException e) {
                bases.add(
                        e.getCause() instanceof StoreFault
                                ? inColdStorage
                                : new FolderListing.Base(id, null, e.getMessage(), present, size, keep, byRule));
            }
        });
        return bases;
    }

    private NavigableMap<Long, FolderListing.History> histories(Collection<StoredFile> files) {
        NavigableMap<Long, FolderListing.History> histories = new TreeMap<>();
        var forks = new Limit(MAX_FORKS, "entries in history files");
        for (StoredFile file : files) {
            var name = BarmanNames.HISTORY
                    .matcher(file.key())
                    .results()
                    .findFirst()
                    .orElseThrow();
            long timeline = Long.parseLong(name.group(1), 16);
            TimelineHistory content = readable(file.key(), name.group(2))
                    .flatMap(text -> TimelineHistory.parse(timeline, text))
                    .orElse(null);
            forks.count(content == null ? 0 : content.ancestors().size());
            // Barman prefers a compressed file to an uncompressed one. Here it sorts later, and so wins too.
            histories.put(timeline, new FolderListing.History(content, file.modified()));
        }
        return histories;
    }

    public void write(String key, String text) {
        bucket.write(serverName + "/" + key, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Empty if the file is missing, in cold storage, corrupt or too large. */
    public Optional<String> readable(String key, String suffix) {
        try {
            return Optional.of(text(key, suffix));
        } catch (IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** A small file. Throws an {@link IllegalArgumentException} that says what is wrong with it. */
    public String text(String key, String suffix) {
        byte[] stored;
        try {
            stored = bucket.read(serverName + "/" + key, MAX_FILE + 1)
                    .orElseThrow(() -> new IllegalArgumentException("is missing"));
        } catch (StoreFault fault) {
            throw fault.kind() == StoreFault.Kind.COLD
                    ? new IllegalArgumentException("is in cold storage", fault)
                    : fault;
        }
        byte[] content;
        try (InputStream in = Compression.decompressed(suffix, new ByteArrayInputStream(stored))) {
            content = in.readNBytes(MAX_FILE + 1);
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("cannot be decompressed", e);
        }
        if (content.length > MAX_FILE) {
            throw new IllegalArgumentException("is larger than " + (MAX_FILE >> 10) + " KiB");
        }
        return new String(content, StandardCharsets.UTF_8);
    }

    /** Throws a {@link StoreFault} once more than the most have been counted. */
    public record Limit(int most, String what, AtomicLong seen) {
        public Limit(int most, String what) {
            this(most, what, new AtomicLong());
        }

        public void count(int more) {
            if (seen.addAndGet(more) > most) {
                throw new StoreFault(StoreFault.Kind.TOO_LARGE, "over " + most + " " + what);
            }
        }
    }
}
