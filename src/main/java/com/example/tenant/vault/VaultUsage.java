package com.example.tenant.vault;

import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Shell;
import java.util.LongSummaryStatistics;

/** How much one archive has in its vault. It is counted when first needed, and again before a file is refused. */
@Shell
final class VaultUsage {
    /** Below what an inspection can list. */
    private static final int MAX_FILES = 4_000_000;

    private long bytes = -1;
    private long files;

    /** Throws a {@link StoreFault} if the folder has no room for another file of that size. */
    synchronized void requireRoom(BarmanFolder vault, long size, long maxBytes) {
        if (bytes < 0 || !fits(size, maxBytes)) {
            var sizes = new LongSummaryStatistics();
            vault.list("", file -> sizes.accept(file.size()));
            bytes = sizes.getSum();
            files = sizes.getCount();
        }
        if (!fits(size, maxBytes)) {
            throw new StoreFault(
                    StoreFault.Kind.FULL,
                    files >= MAX_FILES
                            ? "the archive has " + files + " files there; shorten backup.vault.retentionPolicy"
                            : "the archive has " + bytes + " bytes there and may have " + maxBytes
                                    + "; look for planted files, or raise backup.vault.maxSize");
        }
    }

    private boolean fits(long size, long maxBytes) {
        return size <= maxBytes - bytes && files < MAX_FILES;
    }

    synchronized void add(long size) {
        bytes += size;
        files++;
    }
}
