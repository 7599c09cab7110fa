package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Form;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.WalPosition;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file archive.json in the store, from which a missing TenantArchive is recreated.
 *
 * @param spec the archive's spec, without the fields that must never be taken from a store
 */
public record ArchiveRecord(int format, ObjectNode spec) {
    public static final String FILE = "archive.json";
    static final int FORMAT = 1;

    /** Larger than any Tenant that the API server would store. */
    static final int MAX_BYTES = 2 << 20;

    public static ArchiveRecord of(ArchiveSpec archive) {
        return new ArchiveRecord(FORMAT, Json.tree(Json.as(archive, Portable.class)));
    }

    /** An allowlist, so that a new field of the spec is left out until someone adds it on purpose. */
    private record Portable(
            @Nullable String tenant,
            @Nullable String environment,
            @Nullable Integer life,
            @Nullable String createdAt,
            @Nullable String namespace,
            @Nullable String clusterName,
            @Nullable String clusterUID,
            @Nullable JsonNode tenantSpec,
            @Nullable Map<String, String> tenantLabels,
            @Nullable String imageName,
            Sizing.@Nullable Storage storage,
            @Nullable List<ArchiveSpec.Held> databases,
            BackupConfig.@Nullable Method method,
            @Nullable String serverName,
            @Nullable Map<String, Integer> recoveryParameters,
            ArchiveSpec.@Nullable Origin restoredFrom,
            @Nullable PortableSeal seal,
            @Nullable String systemID,
            @Nullable PortableOverlay clusterOverlay,
            @Nullable String installation) {}

    /** Leaves out every field that names an image, a Secret or a volume. */
    private record PortableOverlay(
            Sizing.@Nullable Storage walStorage,
            @Nullable List<Tablespace> tablespaces,
            @Nullable Integer postgresUID,
            @Nullable Integer postgresGID,
            @Nullable Libraries postgresql) {

        private record Tablespace(
                @Nullable String name,
                @Nullable Owner owner,
                @Nullable Boolean temporary,
                Sizing.@Nullable Storage storage) {}

        private record Owner(@Nullable String name) {}

        private record Libraries(
                @JsonProperty("shared_preload_libraries") @Nullable
                List<String> preloaded) {}
    }

    /** Leaves out snapshot handles, which are locations, and UIDs, which mean nothing on another cluster. */
    record PortableSeal(
            Seal.@Nullable Basis basis,
            @Nullable String sealedAt,
            @Nullable String backupName,
            @Nullable String backupID,
            @Nullable String backupTime,
            @Nullable Boolean storeInspected,
            @Nullable WalPosition end) {
        PortableSeal {
            if (end != null
                    && !(Form.WAL_SEGMENT.matches(String.valueOf(end.segment()))
                            && Form.LSN.matches(String.valueOf(end.lsn())))) {
                throw new IllegalArgumentException("seal.end is not a WAL position");
            }
        }
    }

    /** Changes whenever this file or the hold marks need to be updated. */
    static String digest(ArchiveSpec spec) {
        return Hashes.of(of(spec).text(), Holds.names(spec));
    }

    static ArchiveRecord parse(String text) {
        int format = formatOf(text);
        if (format > FORMAT) {
            throw new IllegalArgumentException("has the format " + format + ", which a newer release wrote");
        }
        if (format < FORMAT || !(Json.read(text, JsonNode.class).path("spec") instanceof ObjectNode stored)) {
            throw new IllegalArgumentException("is truncated, or is not an archive record");
        }
        try {
            return new ArchiveRecord(format, Json.tree(Json.as(stored, Portable.class)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("has a field of the wrong type", e);
        }
    }

    /** Returns 0 if the text is not a record. */
    static int formatOf(String text) {
        return Json.readLenient(text, JsonNode.class)
                .map(tree -> tree.path("format").asInt(0))
                .orElse(0);
    }

    public String text() {
        return Json.sorted(this).toPrettyString() + "\n";
    }
}
