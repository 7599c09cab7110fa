package com.example.tenant.cli;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Inspected;
import com.example.tenant.archive.Verified;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.drill.Drills;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is on record about a tenant's data. Its fields are the format of {@code kubectl tenant report -o json}. */
record Report(String tenant, String at, boolean deleted, List<Life> lives) {

    record Life(
            String archive,
            String environment,
            int life,
            TenantArchive.Phase phase,
            String createdAt,
            String start,
            @Nullable String folder,
            @Nullable Inspection inspection,
            List<Drill> drills,
            @Nullable Sealed seal,
            @Nullable String lostAt,
            List<Hold.Period> holds,
            @Nullable String eraseAfter,
            @Nullable Expiry expiry,
            @Nullable Erasure erasure,
            String end,
            @Nullable Verification verification,
            List<VolumeRow> volumes,
            List<String> secrets,
            List<String> secretsLeftOut,
            @Nullable String secretsErasedAt) {}

    record Drill(
            String name,
            RestoreDrill.Phase phase,
            @Nullable String backupID,
            @Nullable String targetTime,
            @Nullable String finishedAt,
            @Nullable String message) {}

    record Sealed(
            Seal.Basis basis,
            String sealedAt,
            @Nullable String backupID,
            @Nullable String backupTime,
            boolean storeInspected,
            List<String> snapshots,
            List<String> otherSnapshots,
            List<String> retainedVolumes,
            List<String> waivedUIDs,
            @Nullable String keepBackupsFor) {}

    static Report of(
            String tenant, boolean deleted, List<TenantArchive> archives, List<RestoreDrill> drills, Instant now) {
        return new Report(
                tenant,
                Times.stamp(now),
                deleted,
                archives.stream()
                        .sorted(Lineage.IN_ORDER)
                        .map(archive -> life(archive, archives, drills, now))
                        .toList());
    }

    private static Life life(
            TenantArchive archive, List<TenantArchive> archives, List<RestoreDrill> drills, Instant now) {
        RetainedData retained = archive.getSpec().retained();
        ArchiveSpec spec = archive.getSpec();
        String name = archive.getMetadata().getName();
        Seal seal = spec.seal();
        ArchiveSpec.Origin origin = spec.restoredFrom();
        return new Life(
                name,
                spec.environment(),
                spec.life(),
                spec.phase(),
                spec.createdAt(),
                spec.databases().isEmpty()
                        ? "it had no database"
                        : origin == null || origin.archive() == null
                                ? ArchiveChoice.whyEmpty(archive, archives).orElse("it started empty")
                                : "it was restored from " + origin.archive()
                                        + (origin.targetTime() == null ? "" : " at " + origin.targetTime()),
                spec.objectStore() == null ? null : spec.objectStore().destinationPath() + "/" + spec.serverName(),
                Inspected.of(archive).last(),
                drills.stream()
                        .filter(drill -> drill.getSpec().archive().equals(name) && drill.getStatus() != null)
                        .sorted(Comparator.comparing(Times::created))
                        .map(drill -> new Drill(
                                drill.getMetadata().getName(),
                                Drills.phase(drill),
                                drill.getStatus().backupID(),
                                drill.getSpec().targetTime(),
                                drill.getStatus().finishedAt(),
                                drill.getStatus().message()))
                        .toList(),
                seal == null
                        ? null
                        : new Sealed(
                                seal.basis(),
                                seal.sealedAt(),
                                seal.backupID(),
                                seal.backupTime(),
                                Optionals.isTrue(seal.storeInspected()),
                                Optionals.orEmpty(seal.snapshots()).stream()
                                        .map(Seal.Snapshot::handle)
                                        .toList(),
                                Optionals.orEmpty(seal.otherSnapshots()),
                                Optionals.orEmpty(seal.retainedVolumes()),
                                Optionals.orEmpty(seal.waivedUIDs()),
                                seal.keepBackupsFor()),
                spec.lostAt(),
                Optionals.orEmpty(Archives.state(archive).holds()),
                spec.eraseAfter(),
                Archives.state(archive).expiry(),
                spec.erasure(),
                ArchiveEnd.of(archive),
                Verified.of(archive).orElse(null),
                VolumeRow.of(archive, now),
                retained == null ? List.of() : Optionals.orEmpty(retained.secrets()),
                retained == null ? List.of() : Optionals.orEmpty(retained.secretsLeftOut()),
                retained == null ? null : retained.secretsErasedAt());
    }

    void print(Terminal terminal) {
        terminal.line("Tenant " + tenant + (deleted ? " (deleted)" : "") + ", as of " + at);
        for (Life life : lives) {
            terminal.line("");
            terminal.line(life.environment() + ", life " + life.life() + ": " + life.archive() + " is "
                    + word(life.phase()) + "; " + life.end());
            List<List<String>> rows = new ArrayList<>();
            rows.add(row("began", life.createdAt(), life.start()));
            rows.addAll(store(life));
            life.drills()
                    .forEach(drill -> rows.add(row(
                            "drill",
                            drill.finishedAt(),
                            drill.name() + " " + word(drill.phase())
                                    + (drill.backupID() == null ? "" : " from " + drill.backupID())
                                    + (drill.message() == null ? "" : ": " + drill.message()))));
            Stream.ofNullable(life.lostAt())
                    .forEach(time -> rows.add(row("lost", time, "its Cluster went without passing the gate")));
            Stream.ofNullable(life.seal()).forEach(seal -> rows.addAll(seal(seal)));
            rows.addAll(retained(life));
            for (Hold.Period hold : life.holds()) {
                rows.add(row("held", hold.placedAt(), hold.name() + ": " + hold.reason()));
                Stream.ofNullable(hold.releasedAt()).forEach(time -> rows.add(row("released", time, hold.name())));
            }
            Stream.ofNullable(life.erasure()).forEach(erasure -> rows.addAll(erasure(life, erasure)));
            terminal.table(rows);
        }
    }

    private static List<List<String>> store(Life life) {
        Inspection look = life.inspection();
        if (look == null) {
            return life.folder() == null
                    ? List.of()
                    : List.of(row("store", null, life.folder() + (life.erasure() == null ? " is not inspected" : "")));
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                "store",
                look.at(),
                life.folder() + " is " + word(look.verdict()) + (look.cause() == null ? "" : ": " + look.cause())));
        new Inspected(look, false).contents().ifPresent(found -> {
            rows.add(row("restorable", null, Inspected.ranges(found)));
            found.baseBackups()
                    .forEach(base -> rows.add(row(
                            "backup",
                            base.endedAt(),
                            base.id() + ", " + Terminal.mebibytes(base.bytes())
                                    + (base.problem() == null ? "" : ": " + base.problem()))));
            found.problems().forEach(problem -> rows.add(row("problem", null, problem)));
        });
        return rows;
    }

    private static List<List<String>> seal(Sealed seal) {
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

    private static List<List<String>> retained(Life life) {
        List<List<String>> rows = new ArrayList<>();
        Stream.ofNullable(life.verification())
                .forEach(found -> rows.add(row(
                        "verification",
                        found.at(),
                        word(found.phase()) + ": " + found.condition().message())));
        life.volumes()
                .forEach(volume -> rows.add(row(
                        "volume",
                        volume.endedAt(),
                        volume.volume() + " of the claim " + volume.claim() + ", " + volume.sizeText() + ", "
                                + volume.fate())));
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

    private static List<List<String>> erasure(Life life, Erasure erasure) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                "due",
                life.eraseAfter(),
                "on the ground " + word(erasure.ground())
                        + (erasure.warnedAt() == null
                                ? ", without warning"
                                : "; warning was given at " + erasure.warnedAt())));
        rows.add(row(
                "erasing",
                erasure.startedAt(),
                erasure.files() + " files, " + Terminal.mebibytes(erasure.bytes())
                        + listed("base backups", erasure.baseBackups()) + listed("snapshots", erasure.snapshots())
                        + listed("volumes", erasure.volumes())));
        Stream.ofNullable(erasure.stoppedAt())
                .forEach(time -> rows.add(row("stopped", time, "part of it may have gone")));
        List<String> elsewhere = Stream.ofNullable(life.seal())
                .flatMap(seal -> Stream.concat(seal.otherSnapshots().stream(), seal.retainedVolumes().stream()))
                .filter(name -> life.volumes().stream()
                        .noneMatch(volume -> volume.volume().equals(name)))
                .filter(name -> !Optionals.orEmpty(erasure.snapshots()).contains(name)
                        && !Optionals.orEmpty(erasure.volumes()).contains(name))
                .toList();
        Stream.ofNullable(erasure.erasedAt())
                .forEach(time -> rows.add(row(
                        "erased",
                        time,
                        "nothing of that is left"
                                + listed(
                                        "gone before, or on another cluster and not erased:",
                                        Optionals.nullIfEmpty(elsewhere)))));
        return rows;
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
