package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** A legal hold. While an archive has one, none of its backups is erased or expires. */
public record Hold(
        @JsonPropertyDescription("The hold's name, such as a case number.") @Required @Text(Form.OBJECT_NAME)
        String name,

        @JsonPropertyDescription("Why the backups are held.") @Required @Text(Form.LONG)
        String reason) {

    public record Period(
            @JsonPropertyDescription("The hold's name.") @Required
            String name,

            @JsonPropertyDescription("Its reason.") @Required @Text(Form.LONG)
            String reason,

            @JsonPropertyDescription("When the operator first saw the hold.") @Required
            String placedAt,

            @JsonPropertyDescription("When the operator saw that it was released.") @Nullable
            String releasedAt) {}
}
