package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

public record SelfService(
        @JsonPropertyDescription("How many DatabaseCopies an environment may have at once. None by default.")
        @Min(0)
        @Max(16)
        @Nullable
        Integer copies,

        @JsonPropertyDescription("The maximum lifetime of a copy. 24h by default.")
        @Text(Form.DURATION)
        @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
        @Nullable
        String maxAge) {

    static final String DESCRIPTION =
            "If set, each namespace gets a TenantDatabase, and its admins may create DatabaseCopies up to the limit in copies.";
}
