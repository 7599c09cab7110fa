package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import org.jspecify.annotations.Nullable;

/** Permission to delete from one server's folder. */
public interface ErasePermit {
    StoreConfig store();

    String serverName();

    /** The first WAL segment to keep, with nothing but older WAL going. Null if all of the folder goes. */
    @Nullable
    String walBefore();
}
