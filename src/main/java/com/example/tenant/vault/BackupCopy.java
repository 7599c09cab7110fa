package com.example.tenant.vault;

import com.example.tenant.store.BackupInfo;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.BarmanNames;
import com.example.tenant.store.FileCheck;
import com.example.tenant.store.StoredFile;
import com.example.tenant.util.Shell;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies base backups. backup.info goes last, so a backup that has one in the target is whole, and is never added to. */
@Shell
final class BackupCopy {
    private static final String INFO = "backup.info";
    private static final int MAX_FILES = 60_000;

    /** Bounds the work that a small file can cause by decompressing to a huge one. Barman begins a new file at 100 GB. */
    private static final long LARGEST_TAR = 1L << 40;

    /**
     * What the target has.
     *
     * @param lastWal the last segment that its newest backup or the next to be copied needs, or "" without a backup
     * @param complete false if the turn ended before all was copied
     */
    record Result(@Nullable String newestBackup, String lastWal, boolean complete) {
        static final Result NOTHING = new Result(null, "", false);
    }

    private final Transfer transfer;

    BackupCopy(Transfer transfer) {
        this.transfer = transfer;
    }

    private static NavigableSet<String> whole(Map<String, Map<String, StoredFile>> bases) {
        return bases.entrySet().stream()
                .filter(base -> base.getValue().containsKey(INFO))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Unless it {@code mayCopy}, it only looks, and is complete if there is nothing to copy. */
    Result run(boolean mayCopy) {
        transfer.damage().beginRecheck("base/");
        NavigableMap<String, Map<String, StoredFile>> source = list(transfer.from());
        NavigableMap<String, Map<String, StoredFile>> target = list(transfer.to());
        NavigableSet<String> whole = whole(target);
        CopyTask.VaultFilter filter = transfer.task().filter();
        boolean copied = false;
        // An empty target gets the newest first. Otherwise the oldest, which the source's retention takes next.
        for (var base : (whole.isEmpty() ? source.descendingMap() : source).entrySet()) {
            StoredFile info = base.getValue().get(INFO);
            Map<String, StoredFile> present = target.getOrDefault(base.getKey(), Map.of());
            if (whole.contains(base.getKey())) {
                base.getValue()
                        .forEach((name, file) -> Stream.ofNullable(isTar(name) ? present.get(name) : null)
                                .forEach(copy -> transfer.compare(file, copy)));
            } else if (info != null && (filter == null || filter.takes(base.getKey(), info))) {
                if (!mayCopy || (copied && transfer.isOver())) {
                    Result partial = result(whole, false);
                    // That backup's WAL need not wait for its tar files.
                    return new Result(
                            partial.newestBackup(),
                            Collections.max(List.of(partial.lastWal(), lastWalOf(base.getKey(), base.getValue()))),
                            false);
                }
                if (copy(base.getKey(), info, base.getValue(), present)) {
                    whole.add(base.getKey());
                    copied = true;
                }
            }
        }
        transfer.damage().dropUnconfirmed("base/");
        return result(whole, true);
    }

    private Result result(NavigableSet<String> whole, boolean complete) {
        for (String id : whole.descendingSet()) {
            Optional<BackupInfo> info =
                    transfer.to().readable("base/" + id + "/" + INFO, "").flatMap(BackupCopy::parsed);
            if (info.isPresent()) {
                return new Result(id, info.get().end().name(info.get().segmentSize()), complete);
            }
        }
        return new Result(null, "", complete);
    }

    /** The last segment that a backup of the source needs, or "" unless it is sound. */
    private String lastWalOf(String id, Map<String, StoredFile> files) {
        return transfer.from()
                .readable("base/" + id + "/" + INFO, "")
                .flatMap(BackupCopy::parsed)
                .filter(info -> flaw(id, info, files).isEmpty())
                .map(info -> info.end().name(info.segmentSize()))
                .orElse("");
    }

    private static Optional<BackupInfo> parsed(String text) {
        try {
            return BackupInfo.parse(text);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** By ID, and then by the file's name without its compression's suffix. */
    private static NavigableMap<String, Map<String, StoredFile>> list(BarmanFolder folder) {
        NavigableMap<String, Map<String, StoredFile>> bases = new TreeMap<>();
        var files = new BarmanFolder.Limit(MAX_FILES, "files of base backups");
        folder.list("base/", file -> {
            Matcher name = BarmanNames.BASE_FILE.matcher(file.key());
            if (name.matches()) {
                files.count(1);
                int end = name.group(2) == null ? file.key().length() : name.start(4);
                bases.computeIfAbsent(name.group(1), id -> new TreeMap<>())
                        .put(file.key().substring(name.end(1) + 1, end), file);
            }
        });
        return bases;
    }

    private static boolean isTar(String name) {
        return name.endsWith(".tar");
    }

    /** False for a backup that is running, has failed or is damaged. */
    private boolean copy(
            String id, StoredFile infoFile, Map<String, StoredFile> files, Map<String, StoredFile> present) {
        String text;
        try {
            text = transfer.from().text(infoFile.key(), "");
            Optional<BackupInfo> info = BackupInfo.parse(text);
            if (info.isEmpty()) {
                return false;
            }
            flaw(id, info.get(), files).ifPresent(problem -> {
                throw new IllegalArgumentException(problem);
            });
        } catch (IllegalArgumentException e) {
            transfer.damage()
                    .corrupt(
                            infoFile,
                            String.valueOf(e.getMessage()),
                            transfer.clock().instant());
            return false;
        }
        for (var file : files.entrySet()) {
            String key = file.getValue().key();
            if (isTar(file.getKey()) && !present.containsKey(file.getKey())) {
                if (!transfer.copy(
                        file.getValue(), FileCheck.tar(key.substring(key.lastIndexOf(".tar") + 4), LARGEST_TAR))) {
                    return false;
                }
            } else if (transfer.task().filter() == null && file.getKey().startsWith("annotations/")) {
                // A move takes the keep marks along. A vault has its own.
                transfer.from()
                        .readable(key, "")
                        .ifPresent(mark -> transfer.to().write(key, mark));
            }
        }
        return transfer.copy(infoFile, stored -> {
            if (!text.equals(new String(stored.readNBytes(BarmanFolder.MAX_FILE), StandardCharsets.UTF_8))) {
                throw new IOException("it changed while its backup was copied");
            }
        });
    }

    private Optional<String> flaw(String id, BackupInfo info, Map<String, StoredFile> files) {
        String systemId = transfer.task().systemId();
        if (systemId != null && !systemId.equals(info.systemId())) {
            return Optional.of("is of another PostgreSQL system");
        }
        CopyTask.VaultFilter filter = transfer.task().filter();
        if (filter != null && !filter.agreesWith(id, info)) {
            return Optional.of("names another end than CloudNativePG has reported");
        }
        return Stream.concat(Stream.of("data"), info.tablespaces().stream())
                .filter(tar -> !files.containsKey(tar + ".tar"))
                .findFirst()
                .map(tar -> "has no " + tar + ".tar beside it");
    }
}
