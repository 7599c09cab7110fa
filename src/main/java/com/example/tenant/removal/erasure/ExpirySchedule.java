package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.ExpiryBuilder;
import com.example.tenant.api.Form;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When an archive is due for erasure, according to the archive alone.
 *
 * @param warning how long before an erasure the last warning is given
 */
public record ExpirySchedule(Duration warning) {

    /**
     * Whether one archive is due.
     *
     * @param expiry null if it has no eraseAfter
     * @param next when this status changes through time alone
     */
    public record ExpiryStatus(
            @Nullable Expiry expiry,
            boolean due,
            @Nullable Instant next,
            @Nullable Notice notice) {
        List<Notice> notices() {
            return notice == null ? List.of() : List.of(notice);
        }
    }

    /** The value of the erase-now annotation, which skips the warning. It is valid only for this archive and date. */
    public static String eraseNowValue(TenantArchive archive) {
        return archive.uid() + "/" + archive.getSpec().eraseAfter();
    }

    static boolean erasesNow(TenantArchive archive) {
        return eraseNowValue(archive).equals(MetadataKeys.annotation(archive, MetadataKeys.ERASE_NOW));
    }

    public ExpiryStatus of(TenantArchive archive, Clocks clocks) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.eraseAfter() == null
                || spec.phase() == TenantArchive.Phase.LIVE
                || spec.phase() == TenantArchive.Phase.ERASED) {
            return new ExpiryStatus(null, false, null, null);
        }
        var unwarned = ExpiryBuilder.builder()
                .eraseAfter(spec.eraseAfter())
                .uid(archive.uid())
                .build();
        Instant date = Times.instant(spec.eraseAfter());
        if (spec.onHold()) {
            String message = Messages.message("it is held by " + Holds.names(spec));
            return new ExpiryStatus(unwarned.withReason(Expiry.Reason.HELD, message), false, null, null);
        }
        if (date == null) {
            String message = "eraseAfter is a time that does not exist; " + Form.TIME.advice();
            return new ExpiryStatus(unwarned.withReason(Expiry.Reason.INVALID_DATE, message), false, null, null);
        }
        Expiry stored = Archives.state(archive).expiry();
        boolean known = stored != null
                && stored.erasesAt() != null
                && stored.uid().equals(unwarned.uid())
                && stored.eraseAfter().equals(unwarned.eraseAfter());
        Instant warnedAt = known ? Times.instant(requireNonNull(stored).warnedAt()) : null;
        // Ignore a warning time from a clock that was far ahead: it would delay the erasure by as much.
        boolean warned = warnedAt != null && !warnedAt.isAfter(clocks.later().plus(warning));
        if (!warned && clocks.earlier().isBefore(date.minus(warning))) {
            Notice scheduled = known ? null : notice(archive, Reason.ERASURE_SCHEDULED, date);
            return new ExpiryStatus(at(unwarned, null, date), false, date.minus(warning), scheduled);
        }
        Instant since = warned ? requireNonNull(warnedAt) : Times.roundedUp(clocks.later());
        Instant erasesAt = erasesNow(archive) ? date : Collections.max(List.of(date, since.plus(warning)));
        boolean due = !clocks.earlier().isBefore(erasesAt);
        Notice imminent = warned ? null : notice(archive, Reason.ERASURE_IMMINENT, erasesAt);
        return new ExpiryStatus(at(unwarned, since, erasesAt), due, due ? null : erasesAt, imminent);
    }

    private static Expiry at(Expiry date, @Nullable Instant warnedAt, Instant erasesAt) {
        return new Expiry(
                date.eraseAfter(), date.uid(), Objects.toString(warnedAt, null), erasesAt.toString(), null, null);
    }

    private static Notice notice(TenantArchive archive, Reason reason, Instant erasesAt) {
        return new Notice(
                true,
                reason,
                "its backups are erased for good at " + erasesAt + "; kubectl tenant archive hold " + archive.name()
                        + " keeps them");
    }
}
