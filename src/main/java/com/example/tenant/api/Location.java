package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A place besides an archive's first store where its folder is. */
@RecordBuilder
public record Location(
        @JsonPropertyDescription(
                "Vault; Next while a move copies to it; or Former, once nothing is written to it any more.")
        @Required
        Role role,

        @JsonPropertyDescription("The object store. Its Secrets are in the operator's namespace.") @Required
        StoreConfig objectStore,

        @JsonPropertyDescription("Since when it has had this role.") @Required @Text(Form.TIME)
        String since,

        @JsonPropertyDescription("A vault's retention.") @Nullable
        RetentionRule retention,

        @JsonPropertyDescription("The most that is copied into a vault's folder.") @Nullable
        Quantity maxSize,

        @JsonPropertyDescription("When a Former location is erased. Without it, it is erased with the archive.")
        @Text(Form.TIME)
        @Nullable
        String eraseAfter,

        @JsonPropertyDescription(
                "Until when files that still arrive in a Former location are copied to the first store.")
        @Text(Form.TIME)
        @Nullable
        String drainUntil)
        implements LocationBuilder.With {
    public static final int MAX_PER_ARCHIVE = 8;

    public enum Role {
        @JsonProperty("Vault")
        VAULT,
        @JsonProperty("Next")
        NEXT,
        @JsonProperty("Former")
        FORMER
    }

    /** Which location a restore or a drill must read. */
    public enum Choice {
        @JsonProperty("ObjectStore")
        OBJECT_STORE,
        @JsonProperty("Vault")
        VAULT;

        static final String DESCRIPTION =
                "Vault or ObjectStore reads only that location. By default, whichever has what is asked for, beginning with backup.objectStore.";
    }
}
