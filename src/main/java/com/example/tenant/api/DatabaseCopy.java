package com.example.tenant.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("databasecopies")
@JsonClassDescription("A disposable copy of its namespace's own database, beside the original. Namespaced.")
@ValidationRule(
        value =
                "self.?spec.?targetTime.hasValue() == oldSelf.?spec.?targetTime.hasValue() && self.?spec.?targetXID.hasValue() == oldSelf.?spec.?targetXID.hasValue()",
        message = DatabaseCopy.IMMUTABLE)
@ValidationRule(value = "size(self.metadata.name) <= 63", message = "write a name of at most 63 characters")
@AdditionalPrinterColumn(name = "Target time", jsonPath = ".spec.targetTime")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.conditions[0].reason")
@AdditionalPrinterColumn(name = "Secret", jsonPath = ".status.secret")
@AdditionalPrinterColumn(name = "Expires", jsonPath = ".status.expiresAt")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[0].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class DatabaseCopy extends CustomResource<DatabaseCopy.Spec, DatabaseCopy.State>
        implements Named, Namespaced {
    public static final String READY = "Ready";
    static final String IMMUTABLE = "targetTime and targetXID are immutable: create another copy";

    @JsonClassDescription("Which moment to copy, and for how long.")
    public record Spec(
            @JsonPropertyDescription("The point in time. By default, now. Immutable.")
            @Text(Form.TIME)
            @ValidationRule(value = "self == oldSelf", message = IMMUTABLE)
            @Nullable
            String targetTime,

            @JsonPropertyDescription(
                    "How long after its creation the copy is deleted. By default and at most, selfService.maxAge.")
            @Text(Form.DURATION)
            @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
            @Nullable
            String ttl,

            @JsonPropertyDescription(RestoreFrom.TARGET_XID + " Immutable.")
            @Min(3)
            @Max(4294967295L)
            @ValidationRule(value = "self == oldSelf", message = IMMUTABLE)
            @Nullable
            Long targetXID) {

        public static Spec of(DatabaseCopy copy) {
            return requireNonNullElse(copy.getSpec(), new Spec(null, null, null));
        }
    }

    @JsonClassDescription("Whether the copy is ready, and how to connect to it.")
    public record State(
            @JsonPropertyDescription(
                    "Ready: True once the copy accepts connections, Unknown while it is restored, False if it is blocked.")
            @KeyedBy("type")
            @Nullable
            List<StatusCondition> conditions,

            @JsonPropertyDescription("The copy's connection Secret, once it is ready.") @Nullable
            String secret,

            @JsonPropertyDescription("Its Cluster, while there is one.") @Nullable
            String cluster,

            @JsonPropertyDescription("When it is deleted.") @Nullable
            String expiresAt) {

        public static State of(DatabaseCopy copy) {
            return requireNonNullElse(copy.getStatus(), new State(null, null, null, null));
        }

        public Optional<StatusCondition> ready() {
            return Stream.ofNullable(conditions)
                    .flatMap(List::stream)
                    .filter(condition -> condition.type().equals(READY))
                    .findFirst();
        }
    }
}
