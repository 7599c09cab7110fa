package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.ErasureBuilder;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.settings.Stores;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides an erasure's next step. All rules are checked each time, so it survives a crash and a hold stops it. */
public record ErasureGate(ExpirySchedule schedule) {

    /** The soft delete period that Google Cloud Storage gives each new bucket. */
    private static final Duration SOFT_DELETE = Duration.ofDays(7);

    /**
     * The archive to write, and the actions that run only if that write succeeds.
     *
     * @param cleared whether no rule objects, so that jobs on the store may continue
     */
    public record Decision(TenantArchive wanted, List<ErasureAction> actions, List<Notice> notices, boolean cleared) {}

    /** The decision for an archive that is not due. It needs no evidence but the archive. */
    public static Decision notDue(TenantArchive archive, ExpirySchedule.ExpiryStatus status, Clocks clocks) {
        // Drop erase-now while held, so that releasing the hold does not erase at once.
        TenantArchive kept =
                archive.getSpec().onHold() ? Archives.withoutAnnotation(archive, MetadataKeys.ERASE_NOW) : archive;
        return stop(kept, status.expiry(), status.notices(), clocks);
    }

    /** For a due archive whose evidence could not be read. */
    public static Decision evidenceUnavailable(
            TenantArchive archive, ExpirySchedule.ExpiryStatus status, String cause) {
        Expiry expiry = waiting(status, Expiry.Reason.EVIDENCE_UNAVAILABLE, cause);
        return new Decision(Archives.withExpiry(archive, expiry), List.of(), status.notices(), false);
    }

    public Decision decide(ErasureEvidence evidence, Clocks clocks) {
        TenantArchive archive = evidence.archive();
        ExpirySchedule.ExpiryStatus status = schedule.of(archive, clocks);
        if (!status.due()) {
            return notDue(archive, status, clocks);
        }
        if (evidence.readers().contains(Readers.VERIFICATION)) {
            return working(archive, status, null, "cancelling its verification", List.of());
        }
        Eraser.Outcome seen = evidence.store();
        if (seen != null && !seen.seen().holds().isEmpty()) {
            return heldInTheStore(archive, status, seen, clocks);
        }
        var rules = new ErasureRules(evidence);
        ErasureRules.Objection objection =
                rules.objection().or(() -> rules.keptForSuccessor(clocks)).orElse(null);
        if (objection != null) {
            return refuse(archive, status, objection, clocks);
        }
        List<ErasureAction> checks = Stream.concat(Stream.of(archive), rules.successors())
                .filter(other -> other.getSpec().inspects()
                        && other.getSpec().mayHaveData()
                        && !clocks.isWithin(
                                LastInspection.MAX_AGE, LastInspection.of(other).at()))
                .<ErasureAction>map(ErasureAction.Inspect::new)
                .toList();
        if (!checks.isEmpty()) {
            return checkingStore(archive, status, checks);
        }
        return archive.getSpec().erasingOrErased() && hasBegunHere(archive.getSpec())
                ? erase(evidence, status, clocks)
                : begin(evidence, status, clocks);
    }

    /** Whether an erasure has begun in the folder that the spec currently names. */
    private static boolean hasBegunHere(ArchiveSpec spec) {
        return spec.erasure() != null
                && (spec.erasure().folder() == null || spec.erasure().folder().equals(folder(spec)));
    }

    private static @Nullable String folder(ArchiveSpec spec) {
        return StoreLocation.folderOf(spec).map(StoreLocation::text).orElse(null);
    }

    /** An inspection copies a hold marked in the store to the archive, or removes the mark of a released hold. */
    private static Decision heldInTheStore(
            TenantArchive archive, ExpirySchedule.ExpiryStatus status, Eraser.Outcome store, Clocks clocks) {
        var held = new ErasureRules.Objection(Expiry.Reason.HELD, store.refusal() + ", as its folder shows");
        Decision stopped = refuse(archive, status, held, clocks);
        Inspection last = LastInspection.of(archive).last();
        boolean tried = last != null
                && (last.cause() != null
                        || Holds.namesOf(last.holdMarks())
                                .containsAll(store.seen().holds()));
        List<ErasureAction> checks = tried
                ? List.of(new ErasureAction.Survey())
                : List.of(new ErasureAction.Inspect(archive), new ErasureAction.Survey());
        return new Decision(stopped.wanted(), checks, stopped.notices(), true);
    }

    private static Decision refuse(
            TenantArchive archive,
            ExpirySchedule.ExpiryStatus status,
            ErasureRules.Objection objection,
            Clocks clocks) {
        Expiry expiry = waiting(status, objection.reason(), objection.message());
        return stop(archive, expiry, withBlockedNotice(status.notices(), archive, expiry), clocks);
    }

    /** Keeps the store's last blocking reason in the status, so that its Event is not repeated after each check. */
    private static Decision checkingStore(
            TenantArchive archive, ExpirySchedule.ExpiryStatus status, List<ErasureAction> checks) {
        Expiry stored = Archives.state(archive).expiry();
        boolean keeps = stored != null
                && stored.eraseAfter().equals(archive.getSpec().eraseAfter())
                && (stored.reason() == Expiry.Reason.STORE_REFUSED
                        || stored.reason() == Expiry.Reason.STILL_WRITTEN
                        || stored.reason() == Expiry.Reason.FILES_NOT_FOUND);
        Expiry expiry = keeps
                ? waiting(status, requireNonNull(requireNonNull(stored).reason()), String.valueOf(stored.message()))
                : waiting(status, Expiry.Reason.ERASING, "checking the store");
        return new Decision(Archives.withExpiry(archive, expiry), checks, status.notices(), true);
    }

    private static Decision stop(TenantArchive archive, @Nullable Expiry expiry, List<Notice> notices, Clocks clocks) {
        ArchiveSpec spec = archive.getSpec();
        if (!spec.erasingOrErased() || spec.phase() == TenantArchive.Phase.ERASED) {
            return new Decision(Archives.withExpiry(archive, expiry), List.of(), notices, false);
        }
        TenantArchive stopped = Archives.withErasure(
                archive, requireNonNull(spec.erasure()).withEndTimes(Times.stamp(clocks.later()), null));
        var notice = new Notice(
                true,
                Reason.ERASURE_STOPPED,
                "its erasure was stopped part of the way; kubectl tenant archive inspect shows what is left");
        return new Decision(Archives.withExpiry(stopped, expiry), List.of(), and(notices, notice), false);
    }

    /** If the store cannot be listed, the erasure does not begin. */
    private Decision begin(ErasureEvidence evidence, ExpirySchedule.ExpiryStatus status, Clocks clocks) {
        TenantArchive archive = evidence.archive();
        ArchiveSpec spec = archive.getSpec();
        Eraser.Outcome survey = spec.objectStore() == null ? Eraser.Outcome.NO_FILES : evidence.store();
        if (survey == null) {
            return checkingStore(archive, status, List.of(new ErasureAction.Survey()));
        }
        if (survey.stuck()) {
            return working(archive, status, survey, "", List.of(new ErasureAction.Survey()));
        }
        var rules = new ErasureRules(evidence);
        Optional<ErasureRules.Objection> objection = rules.stillWritten(
                        survey.seen().newestWal(), schedule.warning(), clocks)
                .or(() -> hasBegunHere(spec) ? Optional.empty() : rules.filesNotFound(survey.seen()));
        if (objection.isPresent()) {
            return refuse(archive, status, objection.get(), clocks);
        }
        Erasure erasure = hasBegunHere(spec)
                ? requireNonNull(spec.erasure()).withEndTimes(null, null)
                : ErasureBuilder.builder()
                        .ground(ground(archive))
                        .warnedAt(
                                ExpirySchedule.erasesNow(archive)
                                        ? null
                                        : requireNonNull(status.expiry()).warnedAt())
                        .startedAt(Times.stamp(clocks.later()))
                        .files(survey.files())
                        .bytes(survey.bytes())
                        .baseBackups(LastInspection.of(archive)
                                .contents()
                                .map(found -> found.baseBackups().stream()
                                        .map(Inspection.BaseBackup::id)
                                        .toList())
                                .orElse(null))
                        .snapshots(
                                spec.erasure() == null ? null : spec.erasure().snapshots())
                        .volumes(spec.erasure() == null ? null : spec.erasure().volumes())
                        .folder(folder(spec))
                        .build();
        var notice = new Notice(
                true,
                Reason.ERASURE_STARTED,
                "its backups are being erased, as eraseAfter " + spec.eraseAfter() + " asks");
        Expiry expiry = waiting(status, Expiry.Reason.ERASING, "beginning");
        TenantArchive begun = Archives.withExpiry(Archives.withErasure(archive, erasure), expiry);
        return new Decision(begun, List.of(), and(status.notices(), notice), true);
    }

    private static Erasure.Ground ground(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        if (ExpirySchedule.erasesNow(archive)) {
            return Erasure.Ground.ERASE_NOW;
        }
        return (spec.seal() != null && Objects.equals(spec.eraseAfter(), Archives.eraseAfterOf(spec.seal())))
                        || Audit.last(archive, AuditEntry.Action.SET_DATE, String.valueOf(spec.eraseAfter()))
                                .filter(entry -> entry.by() == null)
                                .isPresent()
                ? Erasure.Ground.KEEP_BACKUPS_FOR
                : Erasure.Ground.ERASE_AFTER;
    }

    private static Decision erase(ErasureEvidence evidence, ExpirySchedule.ExpiryStatus status, Clocks clocks) {
        TenantArchive archive = evidence.archive();
        Erasure erasure = requireNonNull(archive.getSpec().erasure());
        var snapshots = new SnapshotErasure(evidence);
        if (!snapshots.updatedRecord().equals(erasure)) {
            TenantArchive recorded = Archives.withErasure(archive, snapshots.updatedRecord());
            return working(recorded, status, null, "recording its snapshots and volumes", List.of());
        }
        List<ErasureAction> actions = new ArrayList<>(snapshots.actions());
        Optional<String> left = snapshots.remaining();
        Eraser.Outcome store = evidence.store();
        if (archive.getSpec().objectStore() != null && (store == null || !store.empty())) {
            Locations.views(archive)
                    .forEach(view ->
                            actions.add(new ErasureAction.EraseFiles(new FolderClearance(view.getSpec(), null))));
            return working(archive, status, store, left.orElse("deleting its files"), actions);
        }
        if (left.isPresent()) {
            return working(archive, status, null, left.get(), actions);
        }
        Erasure.OtherFiles others = store == null ? null : store.seen().others();
        return end(archive, erasure.withEmptiedAt(erasure.emptiedAt(), others), status, clocks);
    }

    private static Decision end(
            TenantArchive archive, Erasure erasure, ExpirySchedule.ExpiryStatus status, Clocks clocks) {
        if (archive.getSpec().stores().anyMatch(Stores::hidesSoftDeletes)) {
            Instant emptied = requireNonNullElse(Times.instant(erasure.emptiedAt()), Times.roundedUp(clocks.later()));
            Instant gone = emptied.plus(SOFT_DELETE);
            if (clocks.earlier().isBefore(gone)) {
                TenantArchive recorded = Archives.withErasure(
                        archive, erasure.withEmptiedAt(Times.stamp(emptied), erasure.otherFiles()));
                Expiry expiry = waiting(
                        status,
                        Expiry.Reason.SOFT_DELETED,
                        "its files are deleted, and Google's soft delete can bring them back until " + gone);
                return new Decision(Archives.withExpiry(recorded, expiry), List.of(), status.notices(), true);
            }
        }
        Erasure.OtherFiles others = erasure.otherFiles();
        TenantArchive erased = Archives.withoutTenantSpec(
                Archives.withErasure(archive, erasure.withEndTimes(null, Times.stamp(clocks.later()))));
        TenantArchive wanted = Archives.withoutAnnotation(Archives.withExpiry(erased, null), MetadataKeys.ERASE_NOW);
        String summary = erasure.files() + " files of " + erasure.bytes() + " bytes, "
                + Optionals.orEmpty(erasure.snapshots()).size() + " snapshots and "
                + Optionals.orEmpty(erasure.volumes()).size() + " volumes are erased"
                + (others == null ? "" : "; " + others.text());
        var notice = new Notice(others != null, Reason.ARCHIVE_ERASED, summary);
        return new Decision(wanted, List.of(), and(status.notices(), notice), false);
    }

    private static Decision working(
            TenantArchive archive,
            ExpirySchedule.ExpiryStatus status,
            Eraser.@Nullable Outcome store,
            String step,
            List<ErasureAction> actions) {
        if (store == null || !store.stuck()) {
            Expiry erasing = waiting(status, Expiry.Reason.ERASING, step);
            return new Decision(Archives.withExpiry(archive, erasing), actions, status.notices(), true);
        }
        Expiry expiry = waiting(status, Expiry.Reason.STORE_REFUSED, store.refusal() + "; it is tried again");
        return new Decision(
                Archives.withExpiry(archive, expiry),
                actions,
                withBlockedNotice(status.notices(), archive, expiry),
                true);
    }

    private static List<Notice> withBlockedNotice(List<Notice> notices, TenantArchive archive, Expiry expiry) {
        Expiry stored = Archives.state(archive).expiry();
        return stored != null && stored.reason() == expiry.reason()
                ? notices
                : and(notices, new Notice(true, Reason.ERASURE_BLOCKED, requireNonNull(expiry.message())));
    }

    private static Expiry waiting(ExpirySchedule.ExpiryStatus status, Expiry.Reason reason, String message) {
        return requireNonNull(status.expiry()).withReason(reason, Messages.message(message));
    }

    private static List<Notice> and(List<Notice> notices, Notice more) {
        return Stream.concat(notices.stream(), Stream.of(more)).toList();
    }
}
