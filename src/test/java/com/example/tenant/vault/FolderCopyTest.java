package com.example.tenant.vault;

import static com.example.tenant.rig.BarmanFiles.gzip;
import static com.example.tenant.rig.BarmanFiles.key;
import static com.example.tenant.rig.BarmanFiles.segmentBytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Reported;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.store.GuardedBucket;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Optionals;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FolderCopyTest {
    private static final StoreConfig FROM = LocalStore.s3("http://127.0.0.1", "s3://first");

    private final MemoryBucket source = new MemoryBucket();
    private final MemoryBucket target = new MemoryBucket();
    private final BarmanFiles first = new BarmanFiles(source);
    private final BarmanFiles vault = new BarmanFiles(target);
    private int requestsLeft = Integer.MAX_VALUE;
    private final Copying copying = new Copying(
            FROM,
            LocalStore.s3("http://127.0.0.1", "s3://vault"),
            store -> new GuardedBucket(
                    store.equals(FROM) ? source : target,
                    () -> {
                        if (requestsLeft-- <= 0) {
                            throw new StoreFault(StoreFault.Kind.UNREACHABLE, "refused");
                        }
                    },
                    failure -> failure));

    private String copiedStart() {
        String id = first.segments(1, 1, 3).base(1, 2);
        assertThat(copying.report(id).next().newestBackup()).isEqualTo(id);
        assertThat(vault.contents()).isEqualTo(first.contents());
        return id;
    }

    private static List<String> damage(CopyStatus status) {
        return Optionals.orEmpty(status.damage()).stream()
                .map(CopyStatus.Damage::text)
                .toList();
    }

    @Test
    void anIdleArchiveCostsOneListingAndANewSegmentOneMore() {
        copiedStart();
        source.listings = 0;
        target.listings = 0;
        assertThat(copying.next().copiedUpTo()).isEqualTo(copying.now.toString());
        assertThat(List.of(source.listings, target.listings)).containsExactly(1, 0);

        first.segments(1, 4, 4);
        copying.next();
        assertThat(List.of(source.listings, target.listings)).containsExactly(2, 1);
        assertThat(vault.contents()).isEqualTo(first.contents());
    }

    @Test
    void walIsFollowedAcrossLogFilesAndOntoAReportedTimeline() {
        copying.report(first.segments(1, 4094, 4094).base(1, 4094)).next();
        first.segments(1, 4095, 4097).segments(2, 4097, 4098);
        source.put("db/wals/00000002.history", "1\t1/00100100\tno recovery target\n");
        copying.next();
        assertThat(target.files)
                .containsKey(key(1, 4097) + ".gz")
                .doesNotContainKeys("db/wals/00000002.history", key(2, 4097) + ".gz");

        copying.timeline = 2;
        assertThat(damage(copying.next())).isEmpty();
        assertThat(vault.contents()).isEqualTo(first.contents());
    }

    @Test
    void aDeletionOrAChangeInTheFirstStoreIsNeverCopied() {
        String id = copiedStart();
        Map<String, Integer> good = vault.contents();
        source.files.clear();
        source.write(key(1, 2) + ".zst", segmentBytes(2));
        source.write(key(1, 3) + ".gz", gzip(new byte[10]));
        first.base(1, 2, gzip(BarmanFiles.tar(5000)));
        source.write("db/base/" + id + "/data_0001.tar", BarmanFiles.tar(1));

        CopyStatus status = copying.after(Copying.FULL);

        assertThat(vault.contents()).isEqualTo(good);
        assertThat(status.damage()).hasSize(3).allMatch(CopyStatus.Damage::conflict);
        source.files.clear();
        assertThat(copying.after(Copying.FULL).damage())
                .as("whoever caused them cannot hide them")
                .hasSize(3);
        copying.clearDamage();
        assertThat(copying.next().damage()).isNull();
    }

    @Test
    void aDamagedSegmentIsReportedOnceAndTheCopyGoesOnFromTheNextBackup() {
        copiedStart();
        first.segments(1, 4, 6);
        source.write(key(1, 4) + ".gz", gzip(Arrays.copyOf(segmentBytes(4), 5000)));

        CopyStatus found = copying.next();
        assertThat(damage(found)).anyMatch(text -> text.contains("00000004.gz is corrupt: it is cut short"));
        assertThat(target.files).doesNotContainKey(key(1, 4) + ".gz");
        copying.restart();
        assertThat(copying.next().damage()).isEqualTo(found.damage());

        copying.report(first.segments(1, 7, 8).base(1, 7)).next();
        assertThat(first.contents()).containsAllEntriesOf(vault.contents()).hasSize(target.files.size() + 1);

        first.segments(1, 4, 4);
        assertThat(copying.after(Copying.FULL).damage()).isNull();
        assertThat(vault.contents()).isEqualTo(first.contents());
    }

    @Test
    void aBackupWithADamagedTarGetsNoBackupInfo() {
        String good = copiedStart();
        String bad = first.base(1, 3, gzip(Arrays.copyOf(BarmanFiles.tar(2000), 2560)));

        CopyStatus status = copying.report(bad).next();

        assertThat(status.newestBackup()).isEqualTo(good);
        assertThat(damage(status)).containsExactly("base/" + bad + "/data.tar.gz is corrupt: it is cut short");
        assertThat(target.files.keySet()).noneMatch(file -> file.contains(bad));
    }

    @Test
    void aBackupInfoThatWasRewrittenBeforeItsCopyIsRefused() {
        String good = copiedStart();
        String backdated = first.base(1, 3);
        copying.reported.put(backdated, new Reported.Backup(backdated, "2026-06-01T00:00:00Z", null));
        String lengthened = first.base(1, 900);
        copying.reported.put(lengthened, new Reported.Backup(lengthened, null, "0/300100"));

        CopyStatus status = copying.next();

        assertThat(status.newestBackup()).isEqualTo(good);
        assertThat(damage(status)).hasSize(2).allMatch(text -> text.contains("another end"));
    }

    @Test
    void walIsCopiedAfterARestartWhileOtherArchivesBackupsTakeEveryThread() {
        copiedStart();
        copying.backupThreadsBusy = true;
        copying.restart();
        first.segments(1, 4, 4);
        assertThat(copying.next().copiedUpTo()).isEqualTo(copying.now.toString());

        copying.report(first.segments(1, 5, 5).base(1, 5)).next();
        copying.next();
        assertThat(target.files).containsKeys(key(1, 4) + ".gz", key(1, 5) + ".gz");
        assertThat(copying.lag()).as("the backup still waits").isEqualTo(Copying.INTERVAL);
    }

    @Test
    void plantedFilesStayOut() {
        copiedStart();
        Map<String, Integer> good = vault.contents();
        first.base(1, 3);
        first.segments(1, 900, 902).segments(7, 4, 4);
        source.put("db/wals/00000002.history", "1\t0/100\tplanted\n");
        source.put("db/wals/film.mkv", "frames");
        source.put("db/holds/mine", "for ever");

        assertThat(damage(copying.after(Copying.FULL)))
                .singleElement()
                .asString()
                .contains("does not continue the WAL");
        assertThat(vault.contents()).isEqualTo(good);

        first.segments(1, 4, 4);
        copying.next();
        assertThat(target.files).containsKey(key(1, 4) + ".gz");
    }

    @Test
    void backupsFromBeforeTheVaultNeedNoReportAndExpiredOnesAreNotCopiedAgain() {
        String expired = first.segments(1, 1, 5).base(1, 1);
        copying.since = MemoryBucket.START.plusSeconds(1);
        copying.backupsFrom = first.base(1, 4);
        copying.walFrom = "000000010000000000000004";

        assertThat(copying.next().newestBackup()).isEqualTo(copying.backupsFrom);
        assertThat(target.files.keySet()).hasSize(4).noneMatch(file -> file.contains(expired));
    }

    @Test
    void forgedWalThatContinuesTheRealFillsTheVaultOnlyToItsLimit() {
        copiedStart();
        copying.maxBytes = 20_000;
        first.segments(1, 4, 40);

        assertThat(copying.next().problem()).contains("is full", "backup.vault.maxSize");
        assertThat(target.files.values().stream()
                        .mapToLong(MemoryBucket.File::size)
                        .sum())
                .isBetween(18_000L, 20_000L);
    }

    @Test
    void theLagGrowsWhileAStoreIsDown() {
        copiedStart();
        requestsLeft = 0;
        assertThat(copying.after(Duration.ofHours(1)).problem()).contains("cannot connect");
        assertThat(copying.lag()).isEqualTo(Duration.ofHours(1));

        requestsLeft = Integer.MAX_VALUE;
        assertThat(copying.next().problem()).isNull();
        assertThat(copying.lag()).isZero();
    }

    @Test
    void aKillAtAnyRequestLeavesOnlyWholeFilesAndTheNextWorkerEndsTheCopy() {
        copying.report(first.segments(1, 1, 3).base(1, 1), first.base(1, 2));
        Map<String, Integer> all = first.contents();
        int kills = 0;
        for (boolean killed = true; killed; kills++) {
            target.files.clear();
            copying.restart();
            requestsLeft = kills;
            killed = copying.next().problem() != null;
            assertThat(vault.contents())
                    .allSatisfy((key, content) -> assertThat(all).containsEntry(key, content));
            assertThat(target.files.keySet())
                    .filteredOn(key -> key.endsWith("backup.info"))
                    .allMatch(key -> target.files.containsKey(key.replace("backup.info", "data.tar.gz")));

            requestsLeft = Integer.MAX_VALUE;
            copying.restart();
            copying.next();
            assertThat(vault.contents()).isEqualTo(all);
        }
        assertThat(kills).isGreaterThan(20);
    }

    @Test
    void aTurnEndsAfterItsTimeAndTheCopyIsNotCalledCompleteBeforeItsEnd() {
        copying.turn = Duration.ofSeconds(-1);
        copying.report(first.segments(1, 1, 5).base(1, 1), first.base(1, 2));

        copying.takeTurns();
        copying.takeTurns();

        assertThat(target.files.keySet())
                .filteredOn(key -> key.endsWith("backup.info"))
                .hasSize(1);
        assertThat(target.files.keySet())
                .filteredOn(key -> key.contains("wals"))
                .hasSize(2);
        assertThat(copying.lag()).isGreaterThan(Duration.ofDays(365));
        assertThat(copying.next().copiedUpTo()).isNotNull();
        assertThat(vault.contents()).isEqualTo(first.contents());
    }

    @Test
    void aFolderOfSeveralPagesIsComparedWhole() {
        copiedStart();
        for (MemoryBucket bucket : List.of(source, target)) {
            LongStream.rangeClosed(4, 12_000).forEach(number -> bucket.put(key(1, number) + ".gz", "copied before"));
        }
        List<Long> missing = List.of(4999L, 5000L, 5001L, 9999L, 10_000L, 12_001L);
        missing.forEach(number -> {
            target.files.remove(key(1, number) + ".gz");
            first.segments(1, number, number);
        });

        assertThat(copying.after(Copying.FULL).damage()).isNull();
        assertThat(target.files.keySet()).isEqualTo(source.files.keySet());
    }

    @Test
    void aMoveTakesEverySoundFileAndTheKeepMarks() {
        copying.move = true;
        String id = first.segments(1, 1, 2).segments(1, 9, 9).base(1, 1);
        source.put("db/base/" + id + "/annotations/keep", "standalone");

        assertThat(copying.next().damage()).isNull();
        assertThat(vault.contents()).isEqualTo(first.contents());
    }

    @Test
    void workersShareTheArchivesAndANewOneTakesOnlyFromTheOthers() {
        Set<String> two = Set.of("a", "b");
        Set<String> three = Set.of("a", "b", "c");
        List<String> archives =
                IntStream.range(0, 900).mapToObj(number -> "archive-" + number).toList();
        assertThat(archives)
                .allSatisfy(archive -> assertThat(three)
                        .filteredOn(worker -> Copier.isShareOf(worker, three, archive))
                        .hasSize(1));
        assertThat(archives)
                .filteredOn(archive -> Copier.isShareOf("a", three, archive))
                .hasSizeBetween(250, 350)
                .allMatch(archive -> Copier.isShareOf("a", two, archive));
    }
}
