package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one server's folder. */
public interface ErasePermit {
    StoreConfig store();

    String serverName();

    /** Whether the operator chose the path, and so may have left its write-check file beside the folder. */
    boolean ownsPath();

    /** The first WAL segment to keep; only older WAL is deleted. Null to delete the whole folder. */
    @Nullable
    String walBefore();
}
