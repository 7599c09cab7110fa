package com.example.tenant.vault;

import com.example.tenant.store.BackupInfo;
import com.example.tenant.store.BarmanNames;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.WalSegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;

/**
 * The files of a vault's folder that its rule no longer keeps.
 *
 * @param backupsBefore base backups before this ID go, with what is left of unfinished copies; "" for none
 * @param walBefore WAL before this segment goes, on every timeline; "" for none
 * @param kept the earlier backups that stay
 * @param keptWal by the first segment that one of those needs, the last; both without their timeline
 */
public record Expired(String backupsBefore, String walBefore, Set<String> kept, NavigableMap<String, String> keptWal) {
    public static final Expired NOTHING = new Expired("", "", Set.of(), Collections.emptyNavigableMap());

    /** A backup also stays if a person has marked it, or it cannot be read. */
    static Expired in(FolderListing listing, RetentionPlanner.Plan plan) {
        String from = plan.from();
        if (from == null) {
            return NOTHING;
        }
        int size = listing.segmentSize();
        Set<String> kept = new TreeSet<>();
        NavigableMap<String, String> keptWal = new TreeMap<>();
        List<WalSegment> firstNeeded = new ArrayList<>();
        boolean unknownWal = false;
        for (FolderListing.Base base : listing.bases()) {
            BackupInfo info = base.info();
            boolean byPerson = base.keep() == FolderListing.Keep.FULL
                    || (base.keep() != FolderListing.Keep.NONE && !base.keptByRule());
            if (!plan.keeps(base.id()) && !byPerson && !isUnknown(base, listing)) {
                continue;
            }
            kept.add(base.id());
            if (info == null) {
                unknownWal |= isUnknown(base, listing);
            } else if (plan.keepsWalOf(base.id()) || base.keep() == FolderListing.Keep.FULL) {
                firstNeeded.add(info.begin());
            } else {
                keptWal.merge(
                        WalSegment.withoutTimeline(info.begin().name(size)),
                        WalSegment.withoutTimeline(info.end().name(size)),
                        BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
        }
        String walBefore = unknownWal
                ? ""
                : Collections.min(firstNeeded, Comparator.comparingLong(WalSegment::number))
                        .name(size);
        return new Expired(from, walBefore, kept, keptWal);
    }

    /** Whether the backup or its WAL is in cold storage, so that nobody can tell whether it is good. */
    static boolean isUnknown(FolderListing.Base base, FolderListing listing) {
        return base.info() == null
                ? base.flaw() == null
                : listing.wal().hasColdFrom(base.info().begin());
    }

    /** {@code key} is relative to the folder. History files never expire. */
    public boolean includes(String key) {
        Matcher base = BarmanNames.BASE_FILE.matcher(key);
        if (base.matches()) {
            return base.group(1).compareTo(backupsBefore) < 0 && !kept.contains(base.group(1));
        }
        Matcher segment = BarmanNames.SEGMENT.matcher(key);
        if (walBefore.isEmpty() || !segment.matches()) {
            return false;
        }
        String number = WalSegment.withoutTimeline(segment.group(2));
        return number.compareTo(WalSegment.withoutTimeline(walBefore)) < 0
                && keptWal.headMap(number, true).values().stream().noneMatch(last -> number.compareTo(last) <= 0);
    }
}
