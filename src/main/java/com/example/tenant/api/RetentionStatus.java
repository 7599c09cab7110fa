package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The retention rule that is in force at one location. */
@RecordBuilder
public record RetentionStatus(
        @JsonPropertyDescription(
                "The rule in force. During a warning it keeps all that the earlier rule and the new one keep.")
        @Required
        RetentionRule applied,

        @JsonPropertyDescription("A rule that would remove backups, and waits for its warning to end.") @Nullable
        RetentionRule pending,

        @JsonPropertyDescription("When the warning of that rule was given.") @Nullable
        String warnedAt,

        @JsonPropertyDescription(
                "In a vault, the base backup before which only kept ones stay. Earlier ones are not copied again.")
        @Nullable
        String backupsFrom,

        @JsonPropertyDescription("In a vault, the WAL segment before which only the WAL of kept backups stays.")
        @Text(Form.WAL_SEGMENT)
        @Nullable
        String walFrom,

        @JsonPropertyDescription("Why the rule could not be applied.") @Text(Form.LONG) @Nullable
        String problem)
        implements RetentionStatusBuilder.With {}
