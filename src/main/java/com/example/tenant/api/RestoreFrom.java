package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "[has(self.archive), has(self.environment), self.?empty.orValue(false)].filter(given, given).size() == 1",
        message = "write exactly one of archive, environment and empty: true")
@ValidationRule(
        value = "!(self.?empty.orValue(false) && has(self.targetTime))",
        message = "an empty database has no targetTime: leave it out")
public record RestoreFrom(
        @JsonPropertyDescription("The TenantArchive to restore.") @Text(Form.OBJECT_NAME) @Nullable
        String archive,

        @JsonPropertyDescription("An environment of this Tenant, whose live archive is restored.")
        @Text(Form.ENVIRONMENT)
        @Nullable
        String environment,

        @JsonPropertyDescription("True starts with an empty database.") @Nullable
        Boolean empty,

        @JsonPropertyDescription("The point in time to restore to. By default, the end of the WAL.")
        @Text(Form.TIME)
        @Nullable
        String targetTime,

        @JsonPropertyDescription(
                "The UID of the Cluster to replace. The restore is rehearsed, then that Cluster passes the deletion gate.")
        @Text(Form.UID)
        @Nullable
        String replaces) {}
