package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.Hold;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.HoldMarks;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Updates the files that the operator keeps beside an archive's backups: the hold marks and archive.json.
 *
 * @param installation the ID of this installation
 */
@Shell
record FolderRecords(TenantArchive archive, BarmanFolder folder, String installation) {
    /**
     * The state of those files after the update.
     *
     * @param problem why a file could not be written. This is not damage, since the backups are not affected
     * @param holds the holds that are marked in the store; null if the marks have never been read
     * @param otherInstallation the installation where archive.json says that the database runs, if it is not this one
     */
    record State(
            @Nullable String problem,
            @Nullable List<Hold> holds,
            @Nullable String otherInstallation) {}

    /** Throws a {@link StoreFault} if the marks cannot be read, since a hold could be missed. */
    State update(FolderListing listing) {
        var marks = new HoldMarks(folder);
        List<Hold> marked = marks.read();
        List<String> problems = new ArrayList<>();
        try {
            updateMarks(marks, marked, listing);
        } catch (StoreFault fault) {
            problems.add("the hold marks in the store cannot be updated: " + fault.getMessage());
        }
        String elsewhere = null;
        try {
            String stored = stored();
            elsewhere = runsElsewhere(stored);
            if (elsewhere == null) {
                updateRecord(stored).ifPresent(problems::add);
            }
        } catch (StoreFault fault) {
            problems.add(ArchiveRecord.FILE + " cannot be written: " + fault.getMessage());
        }
        return new State(
                problems.isEmpty() ? null : String.join("; ", problems),
                marked.isEmpty() && !archive.getSpec().onHold() ? marked : marks.read(),
                elsewhere);
    }

    /** Removes only the marks of holds that this archive had and released. Any other mark becomes a hold. */
    private void updateMarks(HoldMarks marks, List<Hold> marked, FolderListing listing) {
        List<Hold> holds = Optionals.orEmpty(archive.getSpec().holds());
        Set<String> released = Holds.everMarked(archive);
        released.removeAll(Holds.namesOf(holds));
        if (!holds.isEmpty() || !released.containsAll(Holds.namesOf(marked))) {
            marks.place(holds, listing);
        } else if (!released.isEmpty()) {
            marks.liftKeepMarks(listing);
        }
        released.forEach(marks::lift);
    }

    private @Nullable String stored() {
        try {
            return folder.bucket()
                    .read(key(), ArchiveRecord.MAX_BYTES)
                    .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                    .orElse(null);
        } catch (StoreFault fault) {
            if (fault.kind() != StoreFault.Kind.COLD) {
                throw fault;
            }
            return "";
        }
    }

    private @Nullable String runsElsewhere(@Nullable String stored) {
        if (stored == null
                || installation.equals(archive.getSpec().installation())
                || ArchiveRecord.formatOf(stored) == 0) {
            return null;
        }
        JsonNode spec = Json.read(stored, JsonNode.class).path("spec");
        String named = spec.path("installation").asText(installation);
        return spec.has("seal") || named.equals(installation)
                ? null
                : Messages.shortened(Messages.printable(named), Form.UID.maxLength());
    }

    private Optional<String> updateRecord(@Nullable String stored) {
        ArchiveSpec spec = archive.getSpec();
        // The database of a lost or discovered archive may be running on another cluster, which owns the record.
        if (spec.phase() != TenantArchive.Phase.LIVE
                && MetadataKeys.annotation(archive, MetadataKeys.DISCOVERED) != null) {
            return Optional.empty();
        }
        if (stored != null && ArchiveRecord.formatOf(stored) > ArchiveRecord.FORMAT) {
            return Optional.of(ArchiveRecord.FILE + " has the format of a newer release, and is left as it is");
        }
        String wanted = ArchiveRecord.of(spec).text();
        // Do not write a record into a folder that has been emptied.
        if (!wanted.equals(stored)
                && (spec.phase() == TenantArchive.Phase.LIVE
                        || (stored == null ? folder.hasBaseBackups() : spec.phase() == TenantArchive.Phase.SEALED))) {
            folder.bucket().write(key(), wanted.getBytes(StandardCharsets.UTF_8));
        }
        return Optional.empty();
    }

    private String key() {
        return folder.serverName() + "/" + ArchiveRecord.FILE;
    }
}
