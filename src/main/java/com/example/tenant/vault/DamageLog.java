package com.example.tenant.vault;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.store.StoredFile;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files of one source that were not copied, and why. A file keeps the time when its damage was first found, so that it causes only one new base backup. */
final class DamageLog {
    private static final int MAX_ENTRIES = 200;

    /** {@code checked} is the file as it was when it failed its check. It is not {@code confirmed} during a new look. */
    private record Entry(CopyStatus.Damage damage, @Nullable StoredFile checked, boolean confirmed) {
        boolean isConflict() {
            return Optionals.isTrue(damage.conflict());
        }
    }

    private final Map<String, Entry> entries = new TreeMap<>();

    DamageLog(@Nullable CopyStatus earlier) {
        Optionals.orEmpty(earlier == null ? null : earlier.damage())
                .forEach(damage -> entries.put(damage.file(), new Entry(damage, null, false)));
    }

    synchronized boolean isKnown(StoredFile file) {
        Entry entry = entries.get(file.key());
        if (entry == null || !file.equals(entry.checked())) {
            return false;
        }
        entries.put(file.key(), new Entry(entry.damage(), file, true));
        return true;
    }

    void corrupt(StoredFile file, String problem, Instant now) {
        put(file, problem, null, file, now);
    }

    void conflict(StoredFile file, Instant now) {
        put(file, "differs from the file that the vault has under that name", true, null, now);
    }

    void afterGap(StoredFile file, Instant now) {
        put(file, "does not continue the WAL that has been copied", null, null, now);
    }

    private synchronized void put(
            StoredFile file, String problem, @Nullable Boolean conflict, @Nullable StoredFile checked, Instant now) {
        Entry known = entries.get(file.key());
        if (known != null && known.isConflict()) {
            return;
        }
        // Conflicts have room of their own, so that junk cannot crowd them out.
        if (known != null
                || entries.values().stream()
                                .filter(entry -> entry.isConflict() == (conflict != null))
                                .count()
                        < MAX_ENTRIES) {
            String foundAt = known != null ? known.damage().foundAt() : Times.stamp(now);
            entries.put(
                    file.key(),
                    new Entry(
                            new CopyStatus.Damage(file.key(), Messages.message(problem), foundAt, conflict),
                            checked,
                            true));
        }
    }

    synchronized void clear(StoredFile file) {
        entries.computeIfPresent(file.key(), (key, entry) -> entry.isConflict() ? entry : null);
    }

    /** A conflict stays until a person takes the damage out of the status, or whoever caused it could hide it again. */
    synchronized void dropCleared(@Nullable CopyStatus before, @Nullable CopyStatus after) {
        if (before != null && before.damage() != null && (after == null || after.damage() == null)) {
            before.damage()
                    .forEach(damage ->
                            entries.computeIfPresent(damage.file(), (key, entry) -> entry.isConflict() ? null : entry));
        }
    }

    /** Begins a look at all of the folder's files below the prefix. */
    synchronized void beginRecheck(String prefix) {
        entries.replaceAll(
                (key, entry) -> key.startsWith(prefix) ? new Entry(entry.damage(), entry.checked(), false) : entry);
    }

    /** Ends that look, and forgets the files that it did not find damaged. */
    synchronized void dropUnconfirmed(String prefix) {
        entries.entrySet()
                .removeIf(entry -> entry.getKey().startsWith(prefix)
                        && !entry.getValue().confirmed()
                        && !entry.getValue().isConflict());
    }

    /** Conflicts come first, because the vault's retention waits while there is one. */
    synchronized List<CopyStatus.Damage> newest() {
        return entries.values().stream()
                .map(Entry::damage)
                .sorted(Comparator.comparing((CopyStatus.Damage damage) -> Optionals.isTrue(damage.conflict()))
                        .thenComparing(CopyStatus.Damage::foundAt)
                        .reversed())
                .limit(CopyStatus.MAX_DAMAGE)
                .toList();
    }
}
