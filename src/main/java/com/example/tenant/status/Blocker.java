package com.example.tenant.status;

/**
 * What holds a removal up, as the status tells it.
 *
 * @param needsAttention false while it only has to be waited for
 */
public record Blocker(String reason, String message, boolean needsAttention) {}
