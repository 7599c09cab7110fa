package com.example.tenant.archive;

import com.example.tenant.store.FolderListing;
import com.example.tenant.util.DurationFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds base backups that Barman's retention should have deleted. Only the sidecar's log shows its failures. */
final class OverdueBackups {
    /** The sidecar applies the policy every half hour. */
    private static final Duration SLACK = Duration.ofHours(1);

    private OverdueBackups() {}

    /** A message, or null. The newest backup before the window is not overdue: a restore to its start needs it. */
    static @Nullable String in(FolderListing listing, @Nullable String policy, Instant now) {
        Duration window = DurationFormat.BARMAN.parse(policy).orElse(null);
        if (window == null) {
            return null;
        }
        Instant windowStart = now.minus(SLACK).minus(window);
        List<FolderListing.Base> old = listing.bases().stream()
                .filter(base -> base.info() != null && base.info().endedAt().isBefore(windowStart))
                .toList();
        List<String> overdue = old.stream()
                .limit(Math.max(0, old.size() - 1))
                .filter(base -> base.keep() == FolderListing.Keep.NONE)
                .map(FolderListing.Base::id)
                .toList();
        if (overdue.isEmpty()) {
            return null;
        }
        return "retentionPolicy " + policy + " has expired the base backup " + overdue.get(0)
                + (overdue.size() > 1 ? " and " + (overdue.size() - 1) + " more" : "")
                + ", and the store still has " + (overdue.size() > 1 ? "them" : "it")
                + "; if that lasts over half an hour, check that the store's keys may delete, and read the log of the container plugin-barman-cloud";
    }
}
