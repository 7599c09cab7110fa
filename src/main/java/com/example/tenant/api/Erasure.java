package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record of an erasure. Everything is recorded here before it is deleted. */
@RecordBuilder
public record Erasure(
        @JsonPropertyDescription("Why the archive was erased.") @Required
        Ground ground,

        @JsonPropertyDescription("When the operator warned of the erasure.") @Nullable
        String warnedAt,

        @JsonPropertyDescription("When the erasure began.") @Required
        String startedAt,

        @JsonPropertyDescription(
                "When the erasure was interrupted, such as by a hold. It resumes once nothing blocks it.")
        @Nullable
        String stoppedAt,

        @JsonPropertyDescription("When the operator confirmed that nothing was left.") @Nullable
        String erasedAt,

        @JsonPropertyDescription("The number of files in the folder, including every version.") @Required
        long files,

        @JsonPropertyDescription("The size of those files, in bytes.") @Required
        long bytes,

        @JsonPropertyDescription("The newest base backups that were in the folder.") @Nullable
        List<String> baseBackups,

        @JsonPropertyDescription("The storage system's IDs of the snapshots.")
        @Size(max = 8192)
        @Text(Form.LONG)
        @Nullable
        List<String> snapshots,

        @JsonPropertyDescription("The retained PersistentVolumes that were destroyed.") @Size(max = 2048) @Nullable
        List<String> volumes,

        @JsonPropertyDescription("The folder in which the files were found.") @Text(Form.LONG) @Nullable
        String folder,

        @JsonPropertyDescription("When the folder was first found empty, in a store with soft delete.") @Nullable
        String emptiedAt,

        @JsonPropertyDescription("Other files in the folder, which are not erased.") @Nullable
        OtherFiles otherFiles)
        implements ErasureBuilder.With {

    public record OtherFiles(
            @JsonPropertyDescription("The number of files that do not belong to this archive.") @Required
            long count,

            @JsonPropertyDescription("One of them.") @Required @Text(Form.LONG)
            String example) {
        public String text() {
            return count + " files in its folder do not belong to the archive and are not erased, such as " + example;
        }
    }

    public enum Ground {
        /** Sealing computed eraseAfter from deletion.keepBackupsFor. */
        @JsonProperty("KeepBackupsFor")
        KEEP_BACKUPS_FOR,
        /** A person set eraseAfter. */
        @JsonProperty("EraseAfter")
        ERASE_AFTER,
        /** A person set eraseAfter, and skipped the warning period. */
        @JsonProperty("EraseNow")
        ERASE_NOW
    }

    public Erasure withEndTimes(@Nullable String stopped, @Nullable String erased) {
        return withStoppedAt(stopped).withErasedAt(erased);
    }

    public Erasure withEmptiedAt(@Nullable String time, @Nullable OtherFiles others) {
        return withEmptiedAt(time).withOtherFiles(others);
    }
}
