package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The volumes and Secrets that a removal has retained on this Kubernetes cluster.")
@RecordBuilder
public record RetainedData(
        @JsonPropertyDescription("The namespace's UID, if the whole namespace was removed.") @Nullable
        String namespaceUID,

        @JsonPropertyDescription("When the data was retained. keepVolumesFor starts here.") @Required @Text(Form.TIME)
        String since,

        @JsonPropertyDescription("The minimum time that the database's volumes are kept.") @Required
        String keepVolumesFor,

        @JsonPropertyDescription("The volumes, and what became of each.") @Required @Size(max = 1024)
        List<RetainedVolume> volumes,

        @JsonPropertyDescription(
                "The Secrets that are kept in the operator's namespace, in the Secret retained-<archive>.")
        @Size(max = RetainedData.MAX_SECRETS)
        @Nullable
        List<String> secrets,

        @JsonPropertyDescription("The Secrets that were not kept, because they did not fit.")
        @Size(max = RetainedData.MAX_SECRETS)
        @Nullable
        List<String> secretsLeftOut,

        @JsonPropertyDescription("When the kept Secrets were erased.") @Nullable
        String secretsErasedAt,

        @JsonPropertyDescription(
                "The UID of the namespace that the application's claims and Secrets were restored into.")
        @Nullable
        String restoredInto,

        @JsonPropertyDescription(
                "The kept Secrets that were not restored, because Secrets with their names already existed.")
        @Size(max = RetainedData.MAX_SECRETS)
        @Nullable
        List<String> secretsPassedOver,

        @JsonPropertyDescription(
                "Why the last restore could not start from the database's volumes, and used the backups.")
        @Nullable
        Unusable unusable)
        implements RetainedDataBuilder.With {
    public static final int MAX_SECRETS = 4096;

    public record Unusable(
            @JsonPropertyDescription("Identifies that restore. A later restore tries the volumes again.") @Required
            String restore,

            @JsonPropertyDescription(
                    "When it gave up on the volumes. If the backups fail too, it retries the volumes later.")
            @Required
            String at,

            @JsonPropertyDescription("The cause.") @Required @Text(Form.LONG)
            String cause) {}

    public RetainedData withSecrets(
            @Nullable List<String> kept, @Nullable List<String> leftOut, @Nullable String erasedAt) {
        return withSecrets(kept).withSecretsLeftOut(leftOut).withSecretsErasedAt(erasedAt);
    }

    public RetainedData withRestoredInto(String into, @Nullable List<String> passedOver) {
        return withRestoredInto(into).withSecretsPassedOver(passedOver);
    }
}
