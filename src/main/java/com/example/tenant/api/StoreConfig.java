package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Barman Cloud plugin's {@code configuration}. */
public record StoreConfig(
        @JsonPropertyDescription("The bucket and path, such as s3://backups/tenants.") @Required @Text(Form.DESTINATION)
        String destinationPath,

        @JsonPropertyDescription("The store's address, unless it is the provider's own.") @Text(Form.ENDPOINT) @Nullable
        String endpointURL,

        @JsonPropertyDescription("The certificate authority of that address.") @Nullable
        SecretKey endpointCA,

        @JsonPropertyDescription("Credentials for S3.") @Nullable
        S3 s3Credentials,

        @JsonPropertyDescription("Credentials for Azure Blob Storage.") @Nullable
        Azure azureCredentials,

        @JsonPropertyDescription("Credentials for Google Cloud Storage.") @Nullable
        Google googleCredentials,

        @JsonPropertyDescription("How WAL is stored.") @Nullable
        Wal wal,

        @JsonPropertyDescription("How base backups are stored.") @Nullable
        Data data,

        @JsonPropertyDescription("Tags for backups and WAL.") @Nullable
        Map<String, String> tags,

        @JsonPropertyDescription("Tags for history files.") @Nullable
        Map<String, String> historyTags) {
    public record SecretKey(
            @JsonPropertyDescription(
                    "The Secret's name. For an objectStore or an import it is looked up in the operator's namespace, with {tenant} and {environment} replaced.")
            @Required
            @Text(Form.SECRET_NAME)
            String name,

            @JsonPropertyDescription("The key in the Secret.") @Required @Text(Form.SECRET_KEY)
            String key) {}

    public record S3(
            @JsonPropertyDescription("The access key's ID.") @Nullable
            SecretKey accessKeyId,

            @JsonPropertyDescription("The secret access key.") @Nullable
            SecretKey secretAccessKey,

            @JsonPropertyDescription("The region.") @Nullable
            SecretKey region,

            @JsonPropertyDescription("A session token.") @Nullable
            SecretKey sessionToken,

            @JsonPropertyDescription("True uses the pod's IAM role in place of keys.") @Nullable
            Boolean inheritFromIAMRole) {}

    public record Azure(
            @JsonPropertyDescription("A connection string.") @Nullable
            SecretKey connectionString,

            @JsonPropertyDescription("The storage account.") @Nullable
            SecretKey storageAccount,

            @JsonPropertyDescription("The account's key.") @Nullable
            SecretKey storageKey,

            @JsonPropertyDescription("A shared access signature.") @Nullable
            SecretKey storageSasToken,

            @JsonPropertyDescription("True uses the pod's Azure AD identity in place of keys.") @Nullable
            Boolean inheritFromAzureAD,

            @JsonPropertyDescription("True uses Azure's default credential chain.") @Nullable
            Boolean useDefaultAzureCredentials) {}

    public record Google(
            @JsonPropertyDescription("A service account's JSON key.") @Nullable
            SecretKey applicationCredentials,

            @JsonPropertyDescription("True uses GKE workload identity in place of a key.") @Nullable
            Boolean gkeEnvironment) {}

    public record Wal(
            @JsonPropertyDescription("By default zstd, or none for a database from release 0.1.0.")
            @OneOf({"none", "bzip2", "gzip", "lz4", "snappy", "xz", "zstd"})
            @Nullable
            String compression,

            @JsonPropertyDescription("Server-side encryption. By default, the bucket's.")
            @OneOf({"AES256", "aws:kms"})
            @Nullable
            String encryption,

            @JsonPropertyDescription("How many WAL segments are archived or restored in parallel.") @Min(1) @Nullable
            Integer maxParallel) {}

    public record Data(
            @JsonPropertyDescription("By default snappy, or none for a database from release 0.1.0.")
            @OneOf({"none", "bzip2", "gzip", "lz4", "snappy"})
            @Nullable
            String compression,

            @JsonPropertyDescription("Server-side encryption. By default, the bucket's.")
            @OneOf({"AES256", "aws:kms"})
            @Nullable
            String encryption,

            @JsonPropertyDescription("How many uploads run at once.") @Min(1) @Nullable
            Integer jobs,

            @JsonPropertyDescription(
                    "True starts a backup without waiting for a spread checkpoint. By default true, or false for a database from release 0.1.0.")
            @Nullable
            Boolean immediateCheckpoint) {}
}
