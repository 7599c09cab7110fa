package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record of an erasure. Each thing is named here before it is deleted. */
public record Erasure(
        @JsonPropertyDescription("Why it was erased.") @Required
        Ground ground,

        @JsonPropertyDescription("When warning was given.") @Nullable
        String warnedAt,

        @JsonPropertyDescription("When it began.") @Required String startedAt,

        @JsonPropertyDescription(
                "When it was stopped part of the way, as by a hold. It goes on once nothing is in the way.")
        @Nullable
        String stoppedAt,

        @JsonPropertyDescription("When nothing was found to be left.") @Nullable
        String erasedAt,

        @JsonPropertyDescription("The files that the folder had, each version counted.") @Required
        long files,

        @JsonPropertyDescription("Their size.") @Required long bytes,

        @JsonPropertyDescription("The newest base backups among them.") @Nullable
        List<String> baseBackups,

        @JsonPropertyDescription("The storage system's IDs of the snapshots.")
        @Size(max = 8192)
        @Text(Form.LONG)
        @Nullable
        List<String> snapshots,

        @JsonPropertyDescription("The retained PersistentVolumes that were destroyed with it.")
        @Size(max = 2048)
        @Nullable
        List<String> volumes,

        @JsonPropertyDescription("The folder in which its files were found.") @Text(Form.LONG) @Nullable
        String folder,

        @JsonPropertyDescription(
                "When that was first found empty, where the store can bring deleted files back for a while.")
        @Nullable
        String emptiedAt,

        @JsonPropertyDescription("What else was in the folder, and stays.") @Nullable
        OtherFiles otherFiles) {

    public record OtherFiles(
            @JsonPropertyDescription("How many files that are not this server's.") @Required
            long count,

            @JsonPropertyDescription("One of them.") @Required @Text(Form.LONG)
            String example) {
        public String text() {
            return count + " files in its folder are not its own, and stay, such as " + example;
        }
    }

    public enum Ground {
        /** The date that the seal got from the deletion rules. */
        @JsonProperty("KeepBackupsFor")
        KEEP_BACKUPS_FOR,
        /** A date that a person set. */
        @JsonProperty("EraseAfter")
        ERASE_AFTER,
        /** The same, with no wait for the warning. */
        @JsonProperty("EraseNow")
        ERASE_NOW
    }

    public Erasure ended(@Nullable String stopped, @Nullable String erased) {
        return new Erasure(
                ground,
                warnedAt,
                startedAt,
                stopped,
                erased,
                files,
                bytes,
                baseBackups,
                snapshots,
                volumes,
                folder,
                emptiedAt,
                otherFiles);
    }

    public Erasure taking(@Nullable List<String> handles, @Nullable List<String> disks) {
        return new Erasure(
                ground,
                warnedAt,
                startedAt,
                stoppedAt,
                erasedAt,
                files,
                bytes,
                baseBackups,
                handles,
                disks,
                folder,
                emptiedAt,
                otherFiles);
    }

    public Erasure emptied(@Nullable String time, @Nullable OtherFiles others) {
        return new Erasure(
                ground,
                warnedAt,
                startedAt,
                stoppedAt,
                erasedAt,
                files,
                bytes,
                baseBackups,
                snapshots,
                volumes,
                folder,
                time,
                others);
    }
}
