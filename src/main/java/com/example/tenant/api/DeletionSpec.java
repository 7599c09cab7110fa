package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

@RecordBuilder
public record DeletionSpec(
        @JsonPropertyDescription(
                "True: the API server refuses to delete the Tenant, drop the environment or disable its database.")
        @JsonProperty("protected")
        @Nullable
        Boolean protect,

        @JsonPropertyDescription("Delete (the default), or Retain: the operator stops managing it and deletes nothing.")
        @Nullable
        Policy policy,

        @JsonPropertyDescription("How long everything keeps running before the removal starts. 0s by default.")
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

    static final String KEEP_BACKUPS_FOR =
            "How long backups stay once their database has been removed or replaced, such as 30d, 6m (months) or 7y. Then they are erased. forever by default.";
    static final String KEEP_VOLUMES_FOR =
            "The minimum time that a removed database's volumes are kept, such as 0s, 12h or 7d. They are deleted once it has passed and a restore has verified the backup. 7d by default.";
    static final String APPLICATION_VOLUMES =
            "Retain (the default): the application's volumes are kept until the archive is erased, and a restore recreates their claims. Delete: they are deleted with the namespace, with no backup.";
    static final String BACKUP =
            "The backup that a removal needs. Final (the default): shut out clients, then back up. Recent: accept a backup no older than maxBackupAge, and stop the database so that its last WAL is archived. Verified: as Final, and a drill must restore the backup.";
    static final String MAX_BACKUP_AGE = "The maximum age of a valid backup. 24h by default.";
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
