package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("tenants")
@ShortNames("tn")
@JsonClassDescription("One customer's namespaces, access, quota, network rules, autoscaling and databases.")
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "write a name of at most 63 characters: it becomes a label value")
@ValidationRule(value = "has(self.spec)", message = "write a spec with displayName and namespacePrefix")
@ValidationRule(
        value = "!has(self.spec) || !has(oldSelf.spec) || oldSelf.spec.environments.all(old,"
                + " self.spec.environments.exists(e, e.name == old.name)"
                + " || [oldSelf.?status.?deletionRules[?old.name]].all(kept,"
                + " (old.?deletion.?policy.hasValue() ? old.deletion.policy == kept.?policy.orValue('')"
                + " : !kept.?policy.hasValue())"
                + " && (old.?deletion.?backup.hasValue() ? old.deletion.backup == kept.?backup.orValue('')"
                + " : !kept.?backup.hasValue())"
                + " && (old.?deletion.?gracePeriod.hasValue() ? old.deletion.gracePeriod == kept.?gracePeriod.orValue('')"
                + " : !kept.?gracePeriod.hasValue())"
                + " && (old.?deletion.?maxBackupAge.hasValue() ? old.deletion.maxBackupAge == kept.?maxBackupAge.orValue('')"
                + " : !kept.?maxBackupAge.hasValue())))",
        fieldPath = ".spec.environments",
        message = "an environment cannot be dropped until status.deletionRules shows its own deletion rules:"
                + " check that the operator is running, then try again")
@AdditionalPrinterColumn(name = "Display name", jsonPath = ".spec.displayName")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Backups", jsonPath = ".status.conditions[?(@.type==\"BackupHealthy\")].reason")
@AdditionalPrinterColumn(name = "Namespaces", jsonPath = ".status.namespaces", priority = 1)
@AdditionalPrinterColumn(name = "Databases", jsonPath = ".status.summary.databases", priority = 1)
@AdditionalPrinterColumn(name = "Hibernated", jsonPath = ".status.summary.hibernated", priority = 1)
@AdditionalPrinterColumn(name = "Last backup", jsonPath = ".status.summary.lastBackupAt", priority = 1)
@AdditionalPrinterColumn(name = "Drill passed", jsonPath = ".status.summary.drillPassed", priority = 1)
@AdditionalPrinterColumn(name = "Last drill", jsonPath = ".status.summary.lastDrillAt", priority = 1)
@AdditionalPrinterColumn(name = "Problem", jsonPath = ".status.summary.problem", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Tenant extends CustomResource<TenantSpec, TenantStatus> implements Named {}
