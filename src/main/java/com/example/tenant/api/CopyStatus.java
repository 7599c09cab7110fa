package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a worker reports of copying an archive's folder from one location to another. */
@RecordBuilder
public record CopyStatus(
        @JsonPropertyDescription("When this was written. While nothing but WAL arrives, that is every ten minutes.")
        @Required
        String at,

        @JsonPropertyDescription("All that was stored before this time has been copied, except damaged files.")
        @Nullable
        String copiedUpTo,

        @JsonPropertyDescription("The newest base backup that has been copied with its WAL.") @Nullable
        String newestBackup,

        @JsonPropertyDescription("Why the copy does not advance.") @Text(Form.LONG) @Nullable
        String problem,

        @JsonPropertyDescription("The files that failed their check and were not copied, newest first.")
        @Size(max = CopyStatus.MAX_DAMAGE)
        @Nullable
        List<Damage> damage)
        implements CopyStatusBuilder.With {
    public static final int MAX_DAMAGE = 16;

    public boolean hasConflict() {
        return damage != null && damage.stream().anyMatch(one -> Boolean.TRUE.equals(one.conflict()));
    }

    public record Damage(
            @JsonPropertyDescription("The file, within the folder.") @Required
            String file,

            @JsonPropertyDescription("What is wrong with it.") @Required @Text(Form.LONG)
            String problem,

            @JsonPropertyDescription("When that was found.") @Required
            String foundAt,

            @JsonPropertyDescription(
                    "True if the copy has another file of that name, so that either may be the forged one.")
            @Nullable
            Boolean conflict) {
        public String text() {
            return file + " " + problem;
        }
    }
}
