package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.ErasePermit;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one archive's folder. Only this package can make one. */
public final class FolderClearance implements ErasePermit {
    private final ArchiveSpec archive;
    private final @Nullable String walBefore;

    FolderClearance(ArchiveSpec archive, @Nullable String walBefore) {
        this.archive = archive;
        this.walBefore = walBefore;
    }

    @Override
    public StoreConfig store() {
        return requireNonNull(archive.objectStore());
    }

    @Override
    public String serverName() {
        return archive.serverName();
    }

    @Override
    public boolean ownsPath() {
        return !archive.keepsAdoptedFolder();
    }

    @Override
    public @Nullable String walBefore() {
        return walBefore;
    }
}
