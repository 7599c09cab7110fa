package com.example.tenant.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("tenantdatabases")
@JsonClassDescription(
        "The status of a namespace's database, for the tenant's own users. Namespaced. Only the operator writes it.")
@AdditionalPrinterColumn(name = "Health", jsonPath = ".status.health")
@AdditionalPrinterColumn(name = "Backups", jsonPath = ".status.backups")
@AdditionalPrinterColumn(
        name = "Last backup",
        jsonPath = ".status.lastGoodBackup.stoppedAt",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Restorable from", jsonPath = ".status.restorable[0].from")
@AdditionalPrinterColumn(
        name = "Drill passed",
        jsonPath = ".status.lastDrill.passed",
        type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(name = "Next maintenance", jsonPath = ".status.nextMaintenance")
@AdditionalPrinterColumn(name = "Secret", jsonPath = ".status.connectionSecret", priority = 1)
public final class TenantDatabase extends CustomResource<Void, TenantDatabase.Overview> implements Namespaced {
    public enum Health {
        @JsonProperty("Healthy")
        HEALTHY,
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Failing")
        FAILING,
        @JsonProperty("Hibernated")
        HIBERNATED
    }

    @JsonClassDescription("The database and its backups.")
    public record Overview(
            @JsonPropertyDescription("Healthy, Pending, Failing or Hibernated.") @Required
            Health health,

            @JsonPropertyDescription("Healthy, Pending or Failing. Unset where there are no backups.") @Nullable
            Health backups,

            @JsonPropertyDescription(
                    "Why the database or its backups are not healthy, as reasons of the Tenant's conditions.")
            @Nullable
            List<String> reasons,

            @JsonPropertyDescription("The connection Secret of the first database.") @Nullable
            String connectionSecret,

            @JsonPropertyDescription("The newest backup that completed on the primary.")
            TenantStatus.@Nullable GoodBackup lastGoodBackup,

            @JsonPropertyDescription(
                    "The time ranges that can be restored, oldest first. Unset until the store has been inspected.")
            @Nullable
            List<Range> restorable,

            @JsonPropertyDescription("The newest restore drill that ended.")
            TenantStatus.@Nullable LastDrill lastDrill,

            @JsonPropertyDescription("When the open or the next maintenance window begins. Unset without a window.")
            @Nullable
            String nextMaintenance,

            @JsonPropertyDescription("Whether a change that restarts the database is waiting or under way.") @Required
            boolean changePending,

            @JsonPropertyDescription("How many copies may be created, and for how long.") @Nullable
            SelfService selfService) {}

    public record Range(
            @JsonPropertyDescription("The earliest time that can be restored.") @Required
            String from,

            @JsonPropertyDescription(
                    "The latest time that can be restored. Unset while the range grows with each commit.")
            @Nullable
            String until) {

        public String text() {
            return from + " to " + requireNonNullElse(until, "now");
        }
    }
}
