package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "!self.?postgres.?clusterName.hasValue()",
        message = "clusterName is for the whole Tenant: write it under spec.postgres")
@ValidationRule(
        value = "!self.?ephemeral.orValue(false) || !self.?postgres.?restoreFrom.?replaces.hasValue()",
        message = "an ephemeral database cannot be replaced: drop the environment and add it again")
@ValidationRule(
        value = "self.?ephemeral.orValue(false) == oldSelf.?ephemeral.orValue(false)",
        message = "ephemeral is immutable: write the earlier value, or add another environment")
public record Environment(
        @JsonPropertyDescription("The end of the namespace's name.") @Required @Text(Form.ENVIRONMENT)
        String name,

        @JsonPropertyDescription("True for previews: no backups, no archive and no deletion gate. Immutable.") @Nullable
        Boolean ephemeral,

        @JsonPropertyDescription("Labels for this namespace, merged over the Tenant's.")
        @Text(Form.LABEL_VALUE)
        @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("Replaces the Tenant's access list here.") @Nullable
        List<Access> access,

        @JsonPropertyDescription("Merged over the Tenant's quota.") @Nullable
        QuotaSpec resourceQuota,

        @JsonPropertyDescription("Replaces the Tenant's limits here.") @Nullable
        LimitsSpec limitRange,

        @JsonPropertyDescription("Merged over the Tenant's network rules.") @Nullable
        NetworkSpec networkPolicy,

        @JsonPropertyDescription("Replaces the Tenant's node pool here.") @Text(Form.LABEL_VALUE) @Nullable
        String nodePool,

        @JsonPropertyDescription("Merged over the Tenant's database settings.") @Nullable
        PostgresSpec postgres,

        @JsonPropertyDescription("Replaces the Tenant's autoscalers here.")
        @Size(max = 16)
        @ValidationRule(value = Autoscaler.UNIQUE_TARGETS, message = Autoscaler.UNIQUE_TARGETS_ADVICE)
        @Nullable
        List<Autoscaler> autoscaling,

        @JsonPropertyDescription("Merged over the Tenant's deletion rules.") @Nullable
        DeletionSpec deletion) {}
