package com.example.tenant.cli.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a {@link Report} as text. */
final class ReportText {
    private final Report.Life life;
    private final List<List<String>> rows = new ArrayList<>();

    private ReportText(Report.Life life) {
        this.life = life;
    }

    static void print(Report report, Terminal terminal) {
        terminal.line("Tenant " + report.tenant() + (report.deleted() ? " (deleted)" : "") + ", as of " + report.at());
        for (Report.Life life : report.lives()) {
            terminal.line("");
            terminal.line(
                    life.environment() + ": " + life.archive() + " is " + Json.word(life.phase()) + "; " + life.end());
            terminal.table(new ReportText(life).build());
        }
        terminal.line("");
        terminal.line(
                report.remains().isEmpty()
                        ? "Remains: nothing that is on record."
                        : "Remains: " + String.join("; ", report.remains()) + ".");
    }

    private List<List<String>> build() {
        add("began", life.createdAt(), life.start());
        addStore("store", life.folder(), life.inspection());
        for (Report.OtherLocation location : life.locations()) {
            addStore(Json.word(location.role()).toLowerCase(Locale.ROOT), location.folder(), location.inspection());
            Stream.ofNullable(location.eraseAfter())
                    .forEach(date -> add("due", date, location.folder() + " is erased then"));
        }
        for (Report.Drill drill : life.drills()) {
            String from = drill.backupID() == null ? "" : " from " + drill.backupID();
            add(
                    "drill",
                    drill.finishedAt(),
                    drill.name() + " " + Json.word(drill.phase()) + from + detail(drill.message()));
        }
        for (Report.Operation operation : life.operations()) {
            add(
                    "operation",
                    operation.requestedAt(),
                    operation.name() + ", " + operation.title() + ": " + Json.word(operation.phase())
                            + detail(operation.failure()));
        }
        if (life.lostAt() != null) {
            add(
                    "lost",
                    life.lostAt(),
                    "its Cluster was not on this Kubernetes cluster, and the operator had not removed it");
        }
        Optional.ofNullable(life.seal()).ifPresent(this::addSeal);
        addRetained();
        addActions();
        Optional.ofNullable(life.erasure()).ifPresent(this::addErasure);
        return rows;
    }

    /** A hold that was set by editing the archive has no audit entry, so its time is when the operator first saw it. */
    private void addActions() {
        int first = rows.size();
        List<AuditEntry> unmatched = new ArrayList<>(life.audit());
        BiPredicate<AuditEntry.Action, String> signed = (action, hold) -> unmatched.stream()
                .filter(entry -> entry.action() == action && entry.subject().equals(hold))
                .findFirst()
                .map(unmatched::remove)
                .isPresent();
        for (Hold.Period hold : life.holds()) {
            if (!signed.test(AuditEntry.Action.HOLD, hold.name())) {
                add("held", hold.placedAt(), hold.name() + ": " + hold.reason() + " (no name on record)");
            }
            if (hold.releasedAt() != null && !signed.test(AuditEntry.Action.RELEASE, hold.name())) {
                add("released", hold.releasedAt(), hold.name() + " (no name on record)");
            }
        }
        for (AuditEntry entry : life.audit()) {
            boolean shownAsDrill = entry.action() == AuditEntry.Action.DRILL
                    && life.drills().stream()
                            .anyMatch(drill -> drill.name().equals(entry.subject())
                                    && entry.at().equals(drill.finishedAt()));
            if (!shownAsDrill) {
                String by = entry.by() == null ? "" : " (by " + entry.by() + ")";
                add(label(entry.action()), entry.at(), entry.subject() + detail(entry.detail()) + by);
            }
        }
        rows.subList(first, rows.size()).sort(Comparator.comparing(row -> row.get(1)));
    }

    private static String label(AuditEntry.Action action) {
        return switch (action) {
            case HOLD -> "held";
            case RELEASE -> "released";
            case ERASE -> "erasure asked";
            case RELEASE_VOLUME -> "volume released";
            case IMPORT -> "imported";
            case SET_DATE -> "eraseAfter set";
            case ERASE_LOCATION -> "location erased";
            case DUMP -> "dump";
            case DRILL -> "drill";
            case COPY -> "copy";
        };
    }

    private void addStore(String label, @Nullable String folder, @Nullable Inspection look) {
        // After an erasure, the last inspection describes files that have been deleted.
        if (look == null || life.phase() == TenantArchive.Phase.ERASED) {
            if (folder != null) {
                add(label, null, folder + (life.erasure() == null ? " is not inspected" : ""));
            }
            return;
        }
        add(label, look.at(), folder + " is " + Json.word(look.verdict()) + detail(look.cause()));
        new LastInspection(look, false).contents().ifPresent(found -> {
            add("restorable", null, LastInspection.ranges(found));
            for (var base : found.baseBackups()) {
                String text = base.id() + ", " + Cells.mebibytes(base.bytes()) + detail(base.problem());
                add("backup", base.endedAt(), text);
            }
            Optionals.orEmpty(found.kept()).forEach(kept -> add("kept", kept.time(), kept.id()));
            found.problems().forEach(problem -> add("problem", null, problem));
        });
    }

    private void addSeal(Report.Sealed seal) {
        String seen = seal.storeInspected() ? ", seen in the store" : ", not seen in a store";
        String backup = seal.backupID() == null
                ? ", with no backup"
                : ", on the backup " + seal.backupID() + " of " + seal.backupTime() + seen;
        String keptFor = seal.keepBackupsFor() == null ? "" : "; keepBackupsFor: " + seal.keepBackupsFor();
        add("sealed", seal.sealedAt(), Json.word(seal.basis()) + backup + keptFor);
        if (!seal.waivedUIDs().isEmpty()) {
            add("waived", seal.sealedAt(), String.join(", ", seal.waivedUIDs()));
        }
    }

    private void addRetained() {
        var found = life.verification();
        if (found != null) {
            add(
                    "verification",
                    found.at(),
                    Json.word(found.phase()) + ": " + found.condition().message());
        }
        for (var volume : life.volumes()) {
            String text = volume.volume() + " of the claim " + volume.claim() + ", " + volume.sizeText();
            add("volume", volume.endedAt(), text + ", " + volume.fate());
        }
        if (!life.secrets().isEmpty() || !life.secretsLeftOut().isEmpty()) {
            String names = String.join(", ", life.secrets()) + listed("not kept:", life.secretsLeftOut());
            add("Secrets", life.secretsErasedAt(), (life.secretsErasedAt() == null ? "kept: " : "erased: ") + names);
        }
    }

    private void addErasure(Erasure erasure) {
        String warning =
                erasure.warnedAt() == null ? ", without warning" : "; warning was given at " + erasure.warnedAt();
        add("due", life.eraseAfter(), "reason: " + Json.word(erasure.ground()) + warning);
        String parts = listed("base backups", erasure.baseBackups())
                + listed("snapshots", erasure.snapshots())
                + listed("volumes", erasure.volumes());
        add("erasing", erasure.startedAt(), erasure.files() + " files, " + Cells.mebibytes(erasure.bytes()) + parts);
        if (erasure.stoppedAt() != null) {
            add("stopped", erasure.stoppedAt(), "part of it may have gone");
        }

        if (erasure.erasedAt() != null) {
            String otherFiles = erasure.otherFiles() == null
                    ? ""
                    : "; " + erasure.otherFiles().text();
            String notFound = listed("gone before, or on another cluster and not erased:", life.notFound());
            add("erased", erasure.erasedAt(), "nothing of that is left" + otherFiles + notFound);
        }
    }

    private static String detail(@Nullable String text) {
        return text == null ? "" : ": " + text;
    }

    private static String listed(String what, @Nullable List<String> names) {
        return names == null || names.isEmpty() ? "" : "; " + what + " " + String.join(", ", names);
    }

    private void add(String what, @Nullable String time, String text) {
        Instant at = Times.instant(time);
        rows.add(List.of("  " + what, at == null ? "-" : Times.stamp(at), text));
    }
}
