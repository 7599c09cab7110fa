package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts that say what a database runs and how large it is. Their field names are CloudNativePG's. */
public final class Sizing {
    static final String ONE_IMAGE = "!(has(self.imageName) && has(self.imageCatalogRef))";
    static final String ONE_IMAGE_ADVICE = "write imageName or imageCatalogRef, not both";
    static final String IMAGE = "The PostgreSQL image, with a version as its tag. By default, CloudNativePG's.";
    static final String CATALOG = "The catalog to take the image from, in place of imageName.";
    static final String INSTANCES = "The number of PostgreSQL instances. 1 by default.";
    static final String STORAGE = "Each instance's volume.";
    static final String RESOURCES = "Each instance's CPU and memory.";
    static final String PARAMETERS = "PostgreSQL parameters. Quote every value, numbers and off too.";
    static final String POOLER = "A PgBouncer in front of the primary. Connection Secrets then point at it.";

    static final String OVERLAY =
            "Any other part of CloudNativePG's Cluster spec. Fields that a safe deletion relies on, or that another setting controls, are refused.";

    private Sizing() {}

    public record Catalog(
            @JsonPropertyDescription("Always postgresql.cnpg.io; may be left out.")
            @OneOf("postgresql.cnpg.io")
            @Nullable
            String apiGroup,

            @JsonPropertyDescription("The kind of catalog. An ImageCatalog must be in the environment's namespace.")
            @Required
            @OneOf({"ImageCatalog", "ClusterImageCatalog"})
            String kind,

            @JsonPropertyDescription("The catalog's name.") @Required @Text(Form.OBJECT_NAME)
            String name,

            @JsonPropertyDescription("The major version of PostgreSQL.") @Required @Min(13)
            int major) {}

    public record Storage(
            @JsonPropertyDescription("10Gi by default. It can grow, but not shrink.") @Nullable
            Quantity size,

            @JsonPropertyDescription("By default, the cluster's. It cannot change under a running database.")
            @Text(Form.OBJECT_NAME)
            @Nullable
            String storageClass,

            @JsonPropertyDescription("Grows the volumes as they fill.") @Nullable
            AutoGrow autoGrow) {}

    public record AutoGrow(
            @JsonPropertyDescription("The maximum size of the data volume, and of the WAL volume.") @Required
            Quantity limit) {}

    public record Resources(
            @JsonPropertyDescription("Resource requests.") @Nullable
            Map<String, Quantity> requests,

            @JsonPropertyDescription("Resource limits.") @Nullable
            Map<String, Quantity> limits) {}

    public record Pool(
            @JsonPropertyDescription("The number of PgBouncer pods. 1 by default; 0 turns an inherited pooler off.")
            @Min(0)
            @Max(64)
            @Nullable
            Integer instances,

            @JsonPropertyDescription("PgBouncer's settings.") @Nullable
            PgBouncer pgbouncer,

            @JsonPropertyDescription("Each pod's CPU and memory.") @Nullable
            Resources resources) {}

    public record PgBouncer(
            @JsonPropertyDescription("PgBouncer's pool_mode: when a server connection is reused. session by default.")
            @OneOf({"session", "transaction"})
            @Nullable
            String poolMode,

            @JsonPropertyDescription("PgBouncer parameters, such as max_client_conn.") @Nullable
            Map<String, String> parameters) {}
}
