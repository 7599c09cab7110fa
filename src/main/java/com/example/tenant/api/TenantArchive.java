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
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("tenantarchives")
@JsonClassDescription(
        "Records where one database's backups are. It outlives the database, and can be restored on another Kubernetes cluster.")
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
public final class TenantArchive extends CustomResource<ArchiveSpec, TenantArchive.State> implements Named {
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
    @RecordBuilder
    public record State(
            @JsonPropertyDescription(
                    "Live while the database writes to it, Sealed once the operator has closed it, Lost if the Cluster vanished without that, or Erased.")
            @Required
            Phase phase,

            @JsonPropertyDescription("What the operator found in the object store.") @Nullable
            Inspection inspection,

            @JsonPropertyDescription("The state of the scheduled erasure, while spec.eraseAfter is set.") @Nullable
            Expiry expiry,

            @JsonPropertyDescription("The most recent legal holds, including released ones, oldest first.") @Nullable
            List<Hold.Period> holds,

            @JsonPropertyDescription("The segment before which WAL has expired.") @Nullable
            String walExpiredBefore,

            @JsonPropertyDescription(
                    "Whether a test restore has passed since the archive was sealed. The database's retained volumes are kept until then.")
            @Nullable
            Verification verification,

            @JsonPropertyDescription("The condition Verified, derived from verification.") @KeyedBy("type") @Nullable
            List<StatusCondition> conditions,

            @JsonPropertyDescription("The audit log of this archive, oldest first. Entries can only be added.")
            @Size(max = AuditEntry.MAX_ENTRIES)
            @Nullable
            List<AuditEntry> audit,

            @JsonPropertyDescription("The state of the first store's retention, while spec.retention is set.") @Nullable
            RetentionStatus retention,

            @JsonPropertyDescription("The state of each entry of spec.locations.")
            @Size(max = Location.MAX_PER_ARCHIVE)
            @Nullable
            List<LocationStatus> locations,

            @JsonPropertyDescription(
                    "What CloudNativePG has reported, where there are other locations. A vault takes nothing else.")
            @Nullable
            Reported reported)
            implements TenantArchiveStateBuilder.With {}

    public String tenant() {
        return getSpec().tenant();
    }

    public String environment() {
        return getSpec().environment();
    }

    /** From the spec, since an archive that was imported has no status yet. */
    public Phase phase() {
        return getSpec().phase();
    }

    public @Nullable Seal seal() {
        return getSpec().seal();
    }
}
