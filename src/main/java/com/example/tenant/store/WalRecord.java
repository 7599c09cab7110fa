package com.example.tenant.store;

import java.nio.ByteBuffer;

/**
 * One WAL record whose checksum is right.
 *
 * @param manager the resource manager that wrote it
 * @param info what that manager did
 * @param body all that follows the record's header
 */
public record WalRecord(long transaction, int manager, int info, ByteBuffer body) {}
