package com.example.tenant.status;

/**
 * What blocks a removal, as the status reports it.
 *
 * @param needsAttention false if it is expected to clear without anyone's action
 */
public record Blocker(String reason, String message, boolean needsAttention) {}
