package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

public record DeletionSpec(
        @JsonPropertyDescription(
                "True: the API server refuses to delete the Tenant, drop the environment or disable its database.")
        @JsonProperty("protected")
        @Nullable
        Boolean protect,

        @JsonPropertyDescription("Delete (the default), or Retain: the operator lets go and everything stays.")
        @Nullable
        Policy policy,

        @JsonPropertyDescription("How long everything keeps serving before teardown starts. 0s by default.")
        @Text(Form.DURATION)
        @Nullable
        String gracePeriod,

        @JsonPropertyDescription(BACKUP) @Nullable Mode backup,

        @JsonPropertyDescription(MAX_BACKUP_AGE)
        @Text(Form.DURATION)
        @ValidationRule(value = POSITIVE, message = POSITIVE_ADVICE)
        @Nullable
        String maxBackupAge,

        @JsonPropertyDescription(KEEP_BACKUPS_FOR) @Text(Form.KEEP) @Nullable
        String keepBackupsFor,

        @JsonPropertyDescription(KEEP_VOLUMES_FOR) @Text(Form.KEEP_VOLUMES) @Nullable
        String keepVolumesFor,

        @JsonPropertyDescription(APPLICATION_VOLUMES) @Nullable
        Policy applicationVolumes) {

    public DeletionSpec(
            @Nullable Boolean protect,
            @Nullable Policy policy,
            @Nullable String gracePeriod,
            @Nullable Mode backup,
            @Nullable String maxBackupAge) {
        this(protect, policy, gracePeriod, backup, maxBackupAge, null, null, null);
    }

    static final String KEEP_BACKUPS_FOR =
            "How long backups stay once their database has been removed or replaced, such as 30d, 6m (months) or 7y. Then they are erased. forever by default.";
    static final String KEEP_VOLUMES_FOR =
            "How long a removed database's volumes stay at least, such as 0s, 12h or 7d. They go once that has passed and a restore has verified the backup. 7d by default.";
    static final String APPLICATION_VOLUMES =
            "Retain (the default): the application's volumes stay until the archive is erased, and a restore brings their claims back. Delete: they go with the namespace, with no backup.";
    static final String BACKUP =
            "Final (the default): shut out writers, then back up. Recent: accept a backup no older than maxBackupAge, and stop the database so that its last WAL is archived. Verified: Final, and a drill must restore it.";
    static final String MAX_BACKUP_AGE = "The age up to which a backup counts. 24h by default.";
    static final String POSITIVE = "self.matches('[1-9]')";
    static final String POSITIVE_ADVICE = "write a duration above zero, such as 24h";

    public enum Policy {
        @JsonProperty("Delete")
        DELETE,
        @JsonProperty("Retain")
        RETAIN
    }

    public enum Mode {
        @JsonProperty("Final")
        FINAL,
        @JsonProperty("Recent")
        RECENT,
        @JsonProperty("Verified")
        VERIFIED
    }
}
