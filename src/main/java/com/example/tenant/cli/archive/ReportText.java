package com.example.tenant.cli.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a {@link Report} as text. */
final class ReportText {
    private ReportText() {}

    static void print(Report report, Terminal terminal) {
        terminal.line("Tenant " + report.tenant() + (report.deleted() ? " (deleted)" : "") + ", as of " + report.at());
        for (Report.Life life : report.lives()) {
            terminal.line("");
            terminal.line(life.environment() + ", life " + life.life() + ": " + life.archive() + " is "
                    + word(life.phase()) + "; " + life.end());
            List<List<String>> rows = new ArrayList<>();
            rows.add(row("began", life.createdAt(), life.start()));
            rows.addAll(store(life));
            for (Report.Drill drill : life.drills()) {
                String from = drill.backupID() == null ? "" : " from " + drill.backupID();
                String text = drill.name() + " " + word(drill.phase()) + from + detail(drill.message());
                rows.add(row("drill", drill.finishedAt(), text));
            }
            if (life.lostAt() != null) {
                String text = "its Cluster was not on this Kubernetes cluster, and had not passed the gate";
                rows.add(row("lost", life.lostAt(), text));
            }
            Stream.ofNullable(life.seal()).forEach(seal -> rows.addAll(seal(seal)));
            rows.addAll(retained(life));
            rows.addAll(actions(life));
            Stream.ofNullable(life.erasure()).forEach(erasure -> rows.addAll(erasure(life, erasure)));
            terminal.table(rows);
        }
        terminal.line("");
        terminal.line(
                report.remains().isEmpty()
                        ? "Remains: nothing that is on record."
                        : "Remains: " + String.join("; ", report.remains()) + ".");
    }

    /** A hold that was set by editing the archive has no audit entry, so its time is when the operator first saw it. */
    private static List<List<String>> actions(Report.Life life) {
        List<List<String>> rows = new ArrayList<>();
        List<AuditEntry> unmatched = new ArrayList<>(life.audit());
        BiPredicate<AuditEntry.Action, String> signed = (action, hold) -> unmatched.stream()
                .filter(entry -> entry.action() == action && entry.subject().equals(hold))
                .findFirst()
                .map(unmatched::remove)
                .isPresent();
        for (Hold.Period hold : life.holds()) {
            if (!signed.test(AuditEntry.Action.HOLD, hold.name())) {
                rows.add(row("held", hold.placedAt(), hold.name() + ": " + hold.reason() + " (no name on record)"));
            }
            if (hold.releasedAt() != null && !signed.test(AuditEntry.Action.RELEASE, hold.name())) {
                rows.add(row("released", hold.releasedAt(), hold.name() + " (no name on record)"));
            }
        }
        life.audit().stream()
                .filter(entry -> entry.action() != AuditEntry.Action.DRILL
                        || life.drills().stream()
                                .noneMatch(drill -> drill.name().equals(entry.subject())
                                        && entry.at().equals(drill.finishedAt())))
                .forEach(entry -> rows.add(row(
                        switch (entry.action()) {
                            case HOLD -> "held";
                            case RELEASE -> "released";
                            case ERASE -> "erasure asked";
                            case RELEASE_VOLUME -> "volume released";
                            case IMPORT -> "imported";
                            case SET_DATE -> "eraseAfter set";
                            case DUMP -> "dump";
                            case DRILL -> "drill";
                            case COPY -> "copy";
                        },
                        entry.at(),
                        entry.subject()
                                + detail(entry.detail())
                                + (entry.by() == null ? "" : " (by " + entry.by() + ")"))));
        rows.sort(Comparator.comparing(row -> row.get(1)));
        return rows;
    }

    private static List<List<String>> store(Report.Life life) {
        Inspection look = life.inspection();
        // After an erasure, the last inspection describes files that have been deleted.
        if (look == null || life.phase() == TenantArchive.Phase.ERASED) {
            return life.folder() == null
                    ? List.of()
                    : List.of(row("store", null, life.folder() + (life.erasure() == null ? " is not inspected" : "")));
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("store", look.at(), life.folder() + " is " + word(look.verdict()) + detail(look.cause())));
        new LastInspection(look, false).contents().ifPresent(found -> {
            rows.add(row("restorable", null, LastInspection.ranges(found)));
            for (var base : found.baseBackups()) {
                String text = base.id() + ", " + Terminal.mebibytes(base.bytes()) + detail(base.problem());
                rows.add(row("backup", base.endedAt(), text));
            }
            found.problems().forEach(problem -> rows.add(row("problem", null, problem)));
        });
        return rows;
    }

    private static List<List<String>> seal(Report.Sealed seal) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                "sealed",
                seal.sealedAt(),
                word(seal.basis())
                        + (seal.backupID() == null
                                ? ", with no backup"
                                : ", on the backup " + seal.backupID() + " of " + seal.backupTime()
                                        + (seal.storeInspected() ? ", seen in the store" : ", not seen in a store"))
                        + (seal.keepBackupsFor() == null ? "" : "; keepBackupsFor: " + seal.keepBackupsFor())));
        if (!seal.waivedUIDs().isEmpty()) {
            rows.add(row("waived", seal.sealedAt(), String.join(", ", seal.waivedUIDs())));
        }
        return rows;
    }

    private static List<List<String>> retained(Report.Life life) {
        List<List<String>> rows = new ArrayList<>();
        var found = life.verification();
        if (found != null) {
            rows.add(row(
                    "verification",
                    found.at(),
                    word(found.phase()) + ": " + found.condition().message()));
        }
        for (var volume : life.volumes()) {
            String text = volume.volume() + " of the claim " + volume.claim() + ", " + volume.sizeText();
            rows.add(row("volume", volume.endedAt(), text + ", " + volume.fate()));
        }
        if (!life.secrets().isEmpty() || !life.secretsLeftOut().isEmpty()) {
            rows.add(row(
                    "Secrets",
                    life.secretsErasedAt(),
                    (life.secretsErasedAt() == null ? "kept: " : "erased: ")
                            + String.join(", ", life.secrets())
                            + listed("not kept:", life.secretsLeftOut())));
        }
        return rows;
    }

    private static List<List<String>> erasure(Report.Life life, Erasure erasure) {
        List<List<String>> rows = new ArrayList<>();
        String warning =
                erasure.warnedAt() == null ? ", without warning" : "; warning was given at " + erasure.warnedAt();
        rows.add(row("due", life.eraseAfter(), "reason: " + word(erasure.ground()) + warning));
        rows.add(row(
                "erasing",
                erasure.startedAt(),
                erasure.files() + " files, " + Terminal.mebibytes(erasure.bytes())
                        + listed("base backups", erasure.baseBackups()) + listed("snapshots", erasure.snapshots())
                        + listed("volumes", erasure.volumes())));
        Stream.ofNullable(erasure.stoppedAt())
                .forEach(time -> rows.add(row("stopped", time, "part of it may have gone")));

        if (erasure.erasedAt() != null) {
            String otherFiles = erasure.otherFiles() == null
                    ? ""
                    : "; " + erasure.otherFiles().text();
            String notFound = listed("gone before, or on another cluster and not erased:", life.notFound());
            rows.add(row("erased", erasure.erasedAt(), "nothing of that is left" + otherFiles + notFound));
        }
        return rows;
    }

    private static String detail(@Nullable String text) {
        return text == null ? "" : ": " + text;
    }

    private static String listed(String what, @Nullable List<String> names) {
        return Optionals.orEmpty(names).isEmpty()
                ? ""
                : "; " + what + " " + String.join(", ", Optionals.orEmpty(names));
    }

    private static List<String> row(String what, @Nullable String time, String text) {
        return List.of(
                "  " + what,
                Optional.ofNullable(Times.instant(time)).map(Times::stamp).orElse("-"),
                text);
    }

    private static String word(Enum<?> value) {
        return Json.as(value, String.class);
    }
}
