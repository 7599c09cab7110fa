package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What the operator found in the archive's folder of the store.")
@RecordBuilder
public record Inspection(
        @JsonPropertyDescription("When the last inspection ended.") @Required
        String at,

        @JsonPropertyDescription("Intact, Damaged while any problem is listed, or Unreadable.") @Required
        Verdict verdict,

        @JsonPropertyDescription("Why the store could not be read.") @Text(Form.LONG) @Nullable
        String cause,

        @JsonPropertyDescription("Since when the store has been unreadable.") @Nullable
        String unreadableSince,

        @JsonPropertyDescription(
                "What the last successful inspection found. Once this is set, the verdict is authoritative.")
        @Nullable
        Contents contents,

        @JsonPropertyDescription("The newest backup that was known to have completed.") @Nullable
        String expectedBackupID,

        @JsonPropertyDescription("A deletion's last request that this inspection answers.") @Nullable
        String request,

        @JsonPropertyDescription("Digests of the restores and drills that have had their inspection, newest first.")
        @Nullable
        List<String> answered,

        @JsonPropertyDescription("A digest of the archive.json that should be in the store.") @Nullable
        String recordDigest,

        @JsonPropertyDescription("Why archive.json could not be written.") @Text(Form.LONG) @Nullable
        String recordProblem,

        @JsonPropertyDescription(
                "The database's primary, timeline and archiving state when the inspection began. A change triggers another inspection.")
        @Nullable
        String database,

        @JsonPropertyDescription("The legal holds that are recorded in the store. Unset until the store has been read.")
        @Size(max = 64)
        @Nullable
        List<Hold> holdMarks,

        @JsonPropertyDescription("The other Kubernetes cluster that the database runs on, if archive.json names one.")
        @Nullable
        String otherInstallation,

        @JsonPropertyDescription("Set while the store has base backups that the retentionPolicy should have deleted.")
        @Text(Form.LONG)
        @Nullable
        String retentionProblem) {

    public enum Verdict {
        @JsonProperty("Intact")
        INTACT,
        @JsonProperty("Damaged")
        DAMAGED,
        @JsonProperty("Unreadable")
        UNREADABLE
    }

    @RecordBuilder
    public record Contents(
            @JsonPropertyDescription("When the operator began to read the store.") @Required
            String readAt,

            @JsonPropertyDescription("The time ranges that can be restored, oldest first.") @Required
            List<Range> ranges,

            @JsonPropertyDescription("The newest base backups, oldest first.") @Required
            List<BaseBackup> baseBackups,

            @JsonPropertyDescription("The size of all base backups and WAL.") @Required
            long bytes,

            @JsonPropertyDescription("What is missing or cannot be used, newest first.") @Required @Text(Form.LONG)
            List<String> problems,

            @JsonPropertyDescription(
                    "True if the newest backup does not restore all that was archived, so that another is needed.")
            @Required
            boolean needsBackup,

            @JsonPropertyDescription(
                    "The newest segment ever seen at the end of gapless WAL. An earlier segment that is missing is lost, not late.")
            @Nullable
            String lastWAL,

            @JsonPropertyDescription(
                    "A segment that has not arrived although later ones have. It is not yet treated as a gap.")
            @Nullable
            String lateWAL,

            @JsonPropertyDescription("The base backups that a keep mark holds without later WAL, oldest first.")
            @Size(max = Keep.MAX_TOTAL)
            @Nullable
            List<KeptBackup> kept)
            implements InspectionContentsBuilder.With {

        public Optional<BaseBackup> baseBackup(@Nullable String id) {
            return baseBackups.stream().filter(base -> base.id().equals(id)).findFirst();
        }
    }

    @RecordBuilder
    public record Range(
            @JsonPropertyDescription("When the range's first base backup ended.") @Required
            String from,

            @JsonPropertyDescription("When its last WAL was stored. Its last commit may be earlier.") @Required
            String until,

            @JsonPropertyDescription("The ID of that base backup.") @Required
            String backupID,

            @JsonPropertyDescription("True if it reaches the newest WAL, false if it ends at a gap.") @Required
            boolean latest,

            @JsonPropertyDescription("Its last WAL segment.") @Nullable
            String lastWAL,

            @JsonPropertyDescription(
                    "The last record in that segment, which a restore must reach. It is read when a restore asks for it.")
            @Nullable
            WalPosition end,

            @JsonPropertyDescription("Why that segment cannot be replayed.") @Text(Form.LONG) @Nullable
            String endProblem,

            @JsonPropertyDescription("True if the store has the history file of that segment's timeline.") @Nullable
            Boolean historyStored)
            implements InspectionRangeBuilder.With {

        /** Whether the range's last WAL record is known, or known to be unreadable. True if the range has no WAL. */
        public boolean endWasRead() {
            return lastWAL == null || end != null || endProblem != null;
        }

        public Range withEnd(@Nullable WalPosition position, @Nullable String problem) {
            return withEnd(position).withEndProblem(problem);
        }
    }

    public record KeptBackup(
            @JsonPropertyDescription("Its ID in the store.") @Required
            String id,

            @JsonPropertyDescription("The targetTime that restores it.") @Required
            String time) {}

    public record BaseBackup(
            @JsonPropertyDescription("Its ID in the store, or its snapshot's name.") @Required
            String id,

            @JsonPropertyDescription("When it ended.") @Nullable
            String endedAt,

            @JsonPropertyDescription("The latest time that it can be restored to. Unset if it cannot be restored.")
            @Nullable
            String until,

            @JsonPropertyDescription("Its size in the store.") @Required
            long bytes,

            @JsonPropertyDescription("Why it does not restore all that was archived.") @Text(Form.LONG) @Nullable
            String problem) {}
}
