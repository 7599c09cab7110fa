package com.example.tenant.vault;

import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.CheckedCopy;
import com.example.tenant.store.FileCheck;
import com.example.tenant.store.StoredFile;
import com.example.tenant.util.Shell;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** One turn's access to the two folders of a {@link CopyTask}. Both kinds of file are copied through it. */
@Shell
record Transfer(
        CopyTask task,
        BarmanFolder from,
        BarmanFolder to,
        DamageLog damage,
        VaultUsage usage,
        InstantSource clock,
        Instant deadline) {

    /** Whether the turn should end, so that other archives get theirs. */
    boolean isOver() {
        return clock.instant().isAfter(deadline);
    }

    /** Whether the target has the file afterwards. A file that has failed its check is not read again until it changes. */
    boolean copy(StoredFile file, FileCheck check) {
        if (damage.isKnown(file)) {
            return false;
        }
        CopyTask.VaultFilter filter = task.filter();
        if (filter != null) {
            usage.requireRoom(to, file.size(), filter.maxBytes());
        }
        Optional<String> flaw = CheckedCopy.copy(from, to, file, check);
        flaw.ifPresentOrElse(problem -> damage.corrupt(file, problem, clock.instant()), () -> {
            damage.clear(file);
            usage.add(file.size());
        });
        return flaw.isEmpty();
    }

    /** Notes a file that has changed in the source since it was copied. */
    void compare(StoredFile source, StoredFile copy) {
        if (task.filter() != null && !(source.key().equals(copy.key()) && source.size() == copy.size())) {
            damage.conflict(source, clock.instant());
        }
    }
}
