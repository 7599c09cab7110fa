package com.example.tenant.drill;

import org.jspecify.annotations.Nullable;

/** The drill that must pass before a running database is replaced by a restore. */
public record Rehearsal(
        String name, String archive, @Nullable String targetTime) {}
