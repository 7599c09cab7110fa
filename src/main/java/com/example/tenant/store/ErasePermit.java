package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one server's folder. */
public interface ErasePermit {
    StoreConfig store();

    String serverName();

    /** Whether the operator chose the path, and so may have left a file beside the folder. */
    boolean ownsPath();

    /** The first WAL segment to keep, with nothing but older WAL going. Null if all of the folder goes. */
    @Nullable
    String walBefore();
}
