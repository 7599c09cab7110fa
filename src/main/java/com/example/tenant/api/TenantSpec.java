package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "What the tenant gets. An environment may override everything except displayName, namespacePrefix and adminUsers.")
@ValidationRule(
        value = "self.namespacePrefix == oldSelf.namespacePrefix",
        fieldPath = ".namespacePrefix",
        message = "namespacePrefix is immutable: write the earlier value, or create another Tenant")
@ValidationRule(
        value =
                "self.?postgres.?clusterName.hasValue() && oldSelf.?postgres.?clusterName.hasValue() ? self.postgres.clusterName == oldSelf.postgres.clusterName : self.?postgres.?clusterName.orValue('db') == 'db' && oldSelf.?postgres.?clusterName.orValue('db') == 'db'",
        fieldPath = ".postgres",
        message = "postgres.clusterName is immutable: write the earlier value (db, if there was none)")
@ValidationRule(
        value = "!self.?postgres.?restoreFrom.hasValue()",
        fieldPath = ".postgres",
        message = "restoreFrom is for one environment: write it under environments[].postgres")
@ValidationRule(
        value = "!self.?postgres.?adopt.hasValue()",
        fieldPath = ".postgres",
        message = "adopt is for one environment: write it under environments[].postgres")
@ValidationRule(
        value =
                "!has(self.environments) || self.environments.all(e, !has(e.__namespace__) || self.environments.all(o, o.name == e.name || (has(o.__namespace__) ? o.__namespace__ != e.__namespace__ : self.namespacePrefix + '-' + o.name != e.__namespace__)))",
        fieldPath = ".environments",
        message = "two environments cannot have the same namespace")
@ValidationRule(
        value =
                "oldSelf.environments.all(old, old.?ephemeral.orValue(false) || !old.?deletion.?protected.orValue(oldSelf.?deletion.?protected.orValue(false)) || self.environments.exists(e, e.name == old.name))",
        fieldPath = ".environments",
        message =
                "a protected environment cannot be dropped: first set deletion.protected to false, in a change of its own")
@ValidationRule(
        value =
                "oldSelf.environments.all(old, old.?ephemeral.orValue(false) || !old.?deletion.?protected.orValue(oldSelf.?deletion.?protected.orValue(false)) || !old.?postgres.?enabled.orValue(oldSelf.?postgres.?enabled.orValue(true)) || self.environments.all(e, e.name != old.name || e.?postgres.?enabled.orValue(self.?postgres.?enabled.orValue(true))))",
        fieldPath = ".environments",
        message =
                "a protected database cannot be disabled: first set deletion.protected to false, in a change of its own")
public record TenantSpec(
        @JsonPropertyDescription("The customer's name, as free text.") @Required @Text(Form.DISPLAY_NAME)
        String displayName,

        @JsonPropertyDescription("Each environment gets the namespace <namespacePrefix>-<name>. Immutable.")
        @Required
        @Text(Form.PREFIX)
        String namespacePrefix,

        @JsonPropertyDescription("One namespace each. Dropping one removes it, with the same checks as a deletion.")
        @KeyedBy("name")
        @Size(min = 1, max = 64)
        @Default("[{\"name\":\"default\"}]")
        @Nullable
        List<Environment> environments,

        @JsonPropertyDescription("Labels for the namespaces. They cannot replace the operator's own.")
        @Text(Form.LABEL_VALUE)
        @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("Users bound to the ClusterRole admin in every namespace.")
        @Text(Form.SUBJECT)
        @ValidationRule(
                value = "self.all(u, !u.startsWith('system:') || u.startsWith('system:serviceaccount:'))",
                message = "system: users cannot be given access: name a person, or a service account under access")
        @Nullable
        List<String> adminUsers,

        @JsonPropertyDescription("Who may do what in the namespaces.") @Nullable
        List<Access> access,

        @JsonPropertyDescription("Overrides of the ResourceQuota tenant-quota.") @Nullable
        QuotaSpec resourceQuota,

        @JsonPropertyDescription("Overrides of the LimitRange tenant-limits.") @Nullable
        LimitsSpec limitRange,

        @JsonPropertyDescription("Network isolation of the tenant's applications.") @Nullable
        NetworkSpec networkPolicy,

        @JsonPropertyDescription("The node pool that the tenant's applications run on.")
        @Text(Form.LABEL_VALUE)
        @Nullable
        String nodePool,

        @JsonPropertyDescription("The database of each environment.") @Nullable
        PostgresSpec postgres,

        @JsonPropertyDescription("Autoscalers for the tenant's applications.")
        @Size(max = 16)
        @ValidationRule(value = Autoscaler.UNIQUE_TARGETS, message = Autoscaler.UNIQUE_TARGETS_ADVICE)
        @Nullable
        List<Autoscaler> autoscaling,

        @JsonPropertyDescription("What happens when the Tenant, an environment or a database is removed.") @Nullable
        DeletionSpec deletion) {}
