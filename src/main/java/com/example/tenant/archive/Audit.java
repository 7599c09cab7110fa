package com.example.tenant.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Form;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An archive's audit log: who did what. */
public final class Audit {
    /** Limits the operator's own entries per action, since there can be hundreds of drills and copies. */
    private static final int MAX_PER_ACTION = 100;

    private Audit() {}

    public static List<AuditEntry> of(TenantArchive archive) {
        return Optionals.orEmpty(Archives.state(archive).audit());
    }

    public static AuditEntry entry(
            Instant at, AuditEntry.Action action, String subject, @Nullable String by, @Nullable String detail) {
        return new AuditEntry(
                Times.stamp(at),
                action,
                Messages.shortened(subject, Form.OBJECT_NAME.maxLength()),
                by,
                detail == null ? null : Messages.shortened(Messages.printable(detail), AuditEntry.MAX_DETAIL));
    }

    /** Adds the entry unless it is there already. A full log drops it silently, so that a hold can still be placed. */
    public static TenantArchive add(TenantArchive archive, AuditEntry entry) {
        List<AuditEntry> entries = new ArrayList<>(of(archive));
        if (entries.contains(entry)) {
            return archive;
        }
        List<AuditEntry> alike = entries.stream()
                .filter(other -> entry.by() == null && other.by() == null && other.action() == entry.action())
                .toList();
        if (alike.size() >= MAX_PER_ACTION) {
            entries.remove(alike.get(0));
        }
        entries.add(entry);
        return entries.size() > AuditEntry.MAX_ENTRIES ? archive : Archives.withAudit(archive, entries);
    }

    /** The newest entry with this action and subject. */
    public static Optional<AuditEntry> last(TenantArchive archive, AuditEntry.Action action, String subject) {
        return of(archive).stream()
                .filter(entry -> entry.action() == action && entry.subject().equals(subject))
                .reduce((older, newer) -> newer);
    }
}
