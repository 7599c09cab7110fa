package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** What is known of one {@link Location}. */
@RecordBuilder
public record LocationStatus(
        @JsonPropertyDescription("The destinationPath and endpoint of the entry in spec.locations.")
        @Required
        @Text(Form.LONG)
        String store,

        @JsonPropertyDescription("What the operator found there.") @Nullable
        Inspection inspection,

        @JsonPropertyDescription("How far the workers have copied.") @Nullable
        CopyStatus copy,

        @JsonPropertyDescription("The state of a vault's retention.") @Nullable
        RetentionStatus retention,

        @JsonPropertyDescription("The state of a Former location's erasure.") @Nullable
        Expiry expiry)
        implements LocationStatusBuilder.With {}
