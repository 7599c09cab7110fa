package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("tenantarchives")
@JsonClassDescription(
        "Where the backups of one life of one database are. It outlives the database, and works on another cluster.")
@ValidationRule(value = "has(self.spec)", message = "an archive needs its spec: apply it as it was exported")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenant")
@AdditionalPrinterColumn(name = "Environment", jsonPath = ".spec.environment")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Basis", jsonPath = ".spec.seal.basis")
@AdditionalPrinterColumn(name = "Backup time", jsonPath = ".spec.seal.backupTime")
@AdditionalPrinterColumn(name = "Store", jsonPath = ".status.inspection.verdict")
@AdditionalPrinterColumn(name = "Verification", jsonPath = ".status.verification.phase")
@AdditionalPrinterColumn(name = "Erases at", jsonPath = ".status.expiry.erasesAt")
@AdditionalPrinterColumn(name = "Erasure", jsonPath = ".status.expiry.reason", priority = 1)
@AdditionalPrinterColumn(name = "Destination", jsonPath = ".spec.objectStore.destinationPath", priority = 1)
@AdditionalPrinterColumn(name = "Endpoint", jsonPath = ".spec.objectStore.endpointURL", priority = 1)
@AdditionalPrinterColumn(name = "Namespace", jsonPath = ".spec.namespace", priority = 1)
@AdditionalPrinterColumn(name = "Age", jsonPath = ".spec.createdAt", type = AdditionalPrinterColumn.Type.DATE)
public final class TenantArchive extends CustomResource<ArchiveSpec, TenantArchive.State> {
    public enum Phase {
        @JsonProperty("Live")
        LIVE,
        @JsonProperty("Sealed")
        SEALED,
        @JsonProperty("Lost")
        LOST,
        @JsonProperty("Erased")
        ERASED
    }

    @JsonClassDescription("What the operator last saw.")
    public record State(
            @JsonPropertyDescription(
                    "Live, Sealed by the deletion gate, Lost if the Cluster vanished without passing it, or Erased.")
            @Required
            Phase phase,

            @JsonPropertyDescription("What the store holds.") @Nullable
            Inspection inspection,

            @JsonPropertyDescription("Where its erasure stands, while it has a date.") @Nullable
            Expiry expiry,

            @JsonPropertyDescription("Its newest holds, lifted ones too, oldest first.") @Nullable
            List<Hold.Period> holds,

            @JsonPropertyDescription("The segment before which WAL has expired.") @Nullable
            String walExpiredBefore,

            @JsonPropertyDescription(
                    "Whether its backups have been restored since it was sealed. The database's retained volumes wait for that.")
            @Nullable
            Verification verification,

            @JsonPropertyDescription("Verified, which follows from verification.") @KeyedBy("type") @Nullable
            List<StatusCondition> conditions,

            @JsonPropertyDescription("Who did what with it, oldest first. Entries can only be added.")
            @Size(max = AuditEntry.MAX_ENTRIES)
            @Nullable
            List<AuditEntry> audit) {
        public State(Phase phase) {
            this(phase, null, null, null, null, null, null, null);
        }
    }
}
