package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What one location of a live archive keeps. */
public record RetentionRule(
        @JsonPropertyDescription("How far back every point in time can be restored. Without it nothing expires.")
        @Text(Form.RETENTION)
        @Nullable
        String retentionPolicy,

        @JsonPropertyDescription("The base backups that stay beyond that.") @Nullable
        Keep keep) {
    public static final RetentionRule FOREVER = new RetentionRule(null, null);
}
