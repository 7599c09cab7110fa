package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** While an archive has one, nothing of it is erased or expires. */
public record Hold(
        @JsonPropertyDescription("Names the hold, such as after its case.") @Required @Text(Form.OBJECT_NAME)
        String name,

        @JsonPropertyDescription("Why the backups are held.") @Required @Text(Form.LONG)
        String reason) {

    public record Period(
            @JsonPropertyDescription("The hold's name.") @Required
            String name,

            @JsonPropertyDescription("Its reason.") @Required @Text(Form.LONG)
            String reason,

            @JsonPropertyDescription("When the operator first saw it.") @Required
            String placedAt,

            @JsonPropertyDescription("When it first saw it lifted.") @Nullable
            String releasedAt) {}
}
