package com.example.tenant.store;

import java.time.Instant;

/** One entry of a listing. The time is the store's. */
public record StoredFile(String key, long size, Instant modified) {}
