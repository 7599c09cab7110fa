package com.example.tenant.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Image;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.HoldMarks;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An archive that is recreated from a folder of a store. The path gives its owner, and the class gives the access.
 *
 * @param remark why its archive.json was not used; null if it was used
 */
@Shell
public record FoundArchive(
        TenantArchive archive,
        Inspection.Contents contents,
        @Nullable String remark) {
    private static final Pattern OWN_NAME = Pattern.compile(".+-([0-9]{8}t[0-9]{6})-([0-9a-f]{8})");

    /**
     * Empty for a folder with neither a base backup nor a record.
     *
     * @param guess the spec that the archive would have if this class and Tenant had created it
     * @param objection gives the reason to reject a record, from the archive that the record would produce
     */
    public static Optional<FoundArchive> in(
            BarmanFolder folder,
            String name,
            ArchiveSpec guess,
            Function<TenantArchive, Optional<String>> objection,
            Instant now) {
        ArchiveRecord record = null;
        String flaw = null;
        try {
            record = recordIn(folder).orElse(null);
        } catch (IllegalArgumentException e) {
            flaw = e.getMessage();
        }
        if (record == null && flaw == null && !folder.hasBaseBackups()) {
            return Optional.empty();
        }
        FolderListing listing = folder.read(null, WalSegment.DEFAULT_SIZE);
        Inspection.Contents contents = Inspector.inspect(listing, ExpectedContents.NOTHING, null, Duration.ZERO, now);
        ObjectNode guessed =
                Json.tree(guess).put("serverName", name).put("createdAt", Times.stamp(createdAt(name, contents, now)));
        guessed.set("holds", Json.MAPPER.valueToTree(Optionals.nullIfEmpty(new HoldMarks(folder).read())));
        guessed.removeNulls();
        if (record != null) {
            flaw = pathMismatch(record.spec(), guessed).orElse(null);
            if (flaw == null) {
                TenantArchive recorded = archive(mergedWithRecord(record.spec(), guessed));
                flaw = objection.apply(recorded).orElse(null);
                if (flaw == null) {
                    return Optional.of(new FoundArchive(recorded, contents, null));
                }
            }
        }
        String remark = ArchiveRecord.FILE + " " + requireNonNullElse(flaw, "is missing")
                + ", so everything except the list of backups is guessed";
        Integer major = listing.major();
        if (major != null && !major.equals(new Image(guess.imageName(), null).major())) {
            remark += "; the backups are from PostgreSQL " + major
                    + ", so set the archive's spec.imageName to an image of that version";
        }
        return Optional.of(new FoundArchive(archive(guessed), contents, remark));
    }

    /** Empty if the folder has no record. Throws an {@link IllegalArgumentException} if the file is invalid. */
    public static Optional<ArchiveRecord> recordIn(BarmanFolder folder) {
        String key = folder.serverName() + "/" + ArchiveRecord.FILE;
        return folder.bucket().read(key, ArchiveRecord.MAX_BYTES + 1).map(bytes -> {
            if (bytes.length > ArchiveRecord.MAX_BYTES) {
                throw new IllegalArgumentException("is larger than " + (ArchiveRecord.MAX_BYTES >> 20) + " MiB");
            }
            return ArchiveRecord.parse(new String(bytes, StandardCharsets.UTF_8));
        });
    }

    private static Optional<String> pathMismatch(ObjectNode record, ObjectNode guessed) {
        return Stream.of("tenant", "environment", "serverName")
                .filter(field -> !record.path(field).equals(guessed.path(field)))
                .findFirst()
                .map(field -> "claims another " + field + " than its path");
    }

    private static ObjectNode mergedWithRecord(ObjectNode record, ObjectNode guessed) {
        ObjectNode spec = guessed.deepCopy();
        // createdAt orders an environment's archives, so it is taken from the folder's name, not from the record.
        spec.setAll(record.deepCopy().<ObjectNode>without("createdAt"));
        if (guessed.has("clusterOverlay")) {
            // Images and Secrets come from the class, since a record never names them.
            spec.set("clusterOverlay", Json.merge(guessed.get("clusterOverlay"), record.get("clusterOverlay")));
        }
        if (spec.get("seal") instanceof ObjectNode seal) {
            seal.putArray("clearedUIDs");
            if (seal.path("basis").equals(Json.as(Seal.Basis.NEVER_STARTED, JsonNode.class))) {
                spec.remove("seal");
            }
        }
        return spec;
    }

    private static Instant createdAt(String name, Inspection.Contents contents, Instant now) {
        Matcher own = OWN_NAME.matcher(name);
        Instant named = own.matches()
                ? Times.instant(own.group(1).replaceFirst("(....)(..)(..)t(..)(..)(..)", "$1-$2-$3T$4:$5:$6Z"))
                : null;
        Instant first = contents.ranges().isEmpty()
                ? now
                : Instant.parse(contents.ranges().get(0).from());
        return Collections.min(List.of(requireNonNullElse(named, first), now));
    }

    /** The archive gets its original name back if the operator named the folder. */
    private static TenantArchive archive(ObjectNode tree) {
        ArchiveSpec spec = Json.as(tree, ArchiveSpec.class);
        Matcher own = OWN_NAME.matcher(spec.serverName());
        return Archives.of(
                new ObjectMetaBuilder()
                        .withName(spec.tenant() + "-" + spec.environment() + "-" + spec.life() + "-"
                                + (own.matches() ? own.group(2) : Hashes.of(spec.serverName())))
                        .withLabels(MetadataKeys.of(spec.tenant()))
                        .withAnnotations(Map.of(MetadataKeys.DISCOVERED, "true"))
                        .build(),
                spec);
    }
}
