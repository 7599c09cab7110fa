package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.ErasePermit;
import com.example.tenant.vault.Expired;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one archive's folder. Only this package can make one. */
public final class FolderClearance implements ErasePermit {
    private final ArchiveSpec archive;
    private final @Nullable String walBefore;
    private final @Nullable Expired expired;

    FolderClearance(ArchiveSpec archive, @Nullable String walBefore) {
        this(archive, walBefore, null);
    }

    FolderClearance(ArchiveSpec archive, @Nullable String walBefore, @Nullable Expired expired) {
        this.expired = expired;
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
    public @Nullable Predicate<String> expired() {
        return expired == null ? null : expired::includes;
    }

    @Override
    public @Nullable String walBefore() {
        return walBefore;
    }
}
