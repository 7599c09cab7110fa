package com.example.tenant.store;

import java.time.Instant;

/**
 * One entry of a listing. The time is from the store's clock.
 *
 * @param cold whether it is in a storage class from which it cannot be read at once
 */
public record StoredFile(String key, long size, Instant modified, boolean cold) {}
