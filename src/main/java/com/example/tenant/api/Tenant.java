package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tn")
@JsonClassDescription("One customer's namespaces, access, quota, network rules, autoscaling and databases.")
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "write a name of at most 63 characters: it becomes a label value")
@ValidationRule(value = "has(self.spec)", message = "write a spec with displayName and namespacePrefix")
@AdditionalPrinterColumn(name = "Display name", jsonPath = ".spec.displayName")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Backups", jsonPath = ".status.conditions[?(@.type==\"BackupHealthy\")].reason")
@AdditionalPrinterColumn(name = "Namespaces", jsonPath = ".status.namespaces", priority = 1)
@AdditionalPrinterColumn(name = "Databases", jsonPath = ".status.summary.databases", priority = 1)
@AdditionalPrinterColumn(name = "Last backup", jsonPath = ".status.summary.lastBackupAt", priority = 1)
@AdditionalPrinterColumn(name = "Drill passed", jsonPath = ".status.summary.drillPassed", priority = 1)
@AdditionalPrinterColumn(name = "Last drill", jsonPath = ".status.summary.lastDrillAt", priority = 1)
@AdditionalPrinterColumn(name = "Problem", jsonPath = ".status.summary.problem", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Tenant extends CustomResource<TenantSpec, TenantStatus> {}
