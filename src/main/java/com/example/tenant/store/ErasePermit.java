package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one server's folder. */
public interface ErasePermit {
    StoreConfig store();

    String serverName();

    /** Selects what a vault's retention has expired, by its key within the folder. Null for any other deletion. */
    @Nullable
    Predicate<String> expired();

    /** The first WAL segment to keep; only older WAL is deleted. With neither, the whole folder is deleted. */
    @Nullable
    String walBefore();
}
