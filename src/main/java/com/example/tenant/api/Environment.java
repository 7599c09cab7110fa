package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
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
@ValidationRule(
        value = "!self.?ephemeral.orValue(false) || !(has(self.__namespace__) || self.?postgres.?adopt.hasValue())",
        message = "an ephemeral environment is deleted with no backup, so it can adopt nothing: leave ephemeral out")
@ValidationRule(
        value =
                "has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__ == oldSelf.__namespace__ : !has(oldSelf.__namespace__)",
        message = "namespace is immutable: write the earlier value, or add another environment")
@ValidationRule(
        value = "!has(self.ttl) || self.?ephemeral.orValue(false)",
        message = "only an ephemeral environment can have a ttl: leave it out")
@RecordBuilder
public record Environment(
        @JsonPropertyDescription("The environment's name, which is the suffix of its namespace's name.")
        @Required
        @Text(Form.ENVIRONMENT)
        String name,

        @JsonPropertyDescription(
                "True for previews: no backups, no archive and no checks before a deletion. Immutable.")
        @Nullable
        Boolean ephemeral,

        @JsonPropertyDescription("Labels for this namespace, merged over the Tenant's.")
        @Text(Form.LABEL_VALUE)
        @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("Replaces the Tenant's access list here.") @Nullable
        List<Access> access,

        @JsonPropertyDescription("Merged over the Tenant's quota.") @Nullable
        QuotaSpec resourceQuota,

        @JsonPropertyDescription("Replaces the Tenant's limits of the same type here.") @Nullable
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
        DeletionSpec deletion,

        @JsonPropertyDescription(
                "An existing namespace, in place of <namespacePrefix>-<name>. It must have the annotation tenant.example.com/adoptable-by with this Tenant's name. Immutable.")
        @Text(Form.DNS_LABEL)
        @ValidationRule(
                value = "self != 'default' && !self.startsWith('kube-') && !self.startsWith('tenantdrillscratchspace')",
                message = "this namespace cannot be a tenant's, since it would be deleted with the Tenant")
        @Nullable
        String namespace,

        @JsonPropertyDescription(
                "For an ephemeral environment: how long it lives, from when the operator first saw a ttl. It is then removed, and not recreated.")
        @Text(Form.DURATION)
        @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
        @Nullable
        String ttl) {}
