package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.removal.erasure.ErasureEvidence;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Describes to the user what an archive contains, and how long it is kept. */
public final class ArchiveDescription {
    private ArchiveDescription() {}

    public static String retention(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Expiry expiry = Archives.state(archive).expiry();
        if (spec.phase() == TenantArchive.Phase.ERASED) {
            return "erased at " + requireNonNull(spec.erasure()).erasedAt();
        }
        if (spec.onHold()) {
            return "held by " + Holds.names(spec)
                    + (spec.eraseAfter() == null ? "" : ", and else kept until " + spec.eraseAfter());
        }
        if (spec.eraseAfter() == null) {
            return spec.phase() == TenantArchive.Phase.LIVE ? "kept while the database lives" : "kept for ever";
        }
        if (expiry == null || expiry.erasesAt() == null || !expiry.eraseAfter().equals(spec.eraseAfter())) {
            return "kept until " + spec.eraseAfter();
        }
        return expiry.message() == null
                ? "kept until " + expiry.erasesAt()
                : "due since " + expiry.erasesAt() + ": " + expiry.message();
    }

    /** How long the archive would be kept if its database were removed now. */
    public static String retentionIfRemoved(DeletionRules rules, ArchiveSpec archive, Instant now) {
        Instant date = DurationFormat.CALENDAR
                .after(now.plus(rules.gracePeriod()), rules.keepBackupsFor())
                .orElse(null);
        return (date == null
                        ? "for ever"
                        : "until about " + Times.stamp(date) + ", then erased (keepBackupsFor: "
                                + rules.keepBackupsFor() + ")")
                + (archive.onHold() ? "; held by " + Holds.names(archive) : "");
    }

    public static List<String> contents(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        List<String> parts = new ArrayList<>();
        for (TenantArchive view : Locations.views(archive)) {
            StoreLocation.folderOf(view.getSpec())
                    .ifPresent(folder -> parts.add("all files in " + folder.url() + "/"
                            + LastInspection.of(view)
                                    .contents()
                                    .map(found -> " (" + Cells.mebibytes(found.bytes()) + "; restorable: "
                                            + LastInspection.ranges(found) + ")")
                                    .orElse("")));
        }
        ErasureEvidence.handles(spec, List.of()).forEach(handle -> parts.add("the snapshot " + handle));
        spec.unlistedSnapshotVolumes().forEach(volume -> parts.add("the PersistentVolume " + volume));
        spec.retainedVolumes().stream()
                .filter(volume -> volume.retainedOrReleasing() && !volume.outlivesRelease())
                .forEach(volume -> parts.add("the PersistentVolume " + volume.name() + " of the claim "
                        + volume.claim().name()));
        Stream.ofNullable(spec.retained())
                .flatMap(retained -> Stream.ofNullable(retained.secrets()))
                .forEach(names -> parts.add("the kept Secrets " + String.join(", ", names)));
        return parts;
    }
}
