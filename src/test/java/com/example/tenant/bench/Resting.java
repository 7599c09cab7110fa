package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Minio;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.store.Bucket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts requests while running databases are inspected again and again, in a MinIO. */
final class Resting {
    private static final int ROUNDS = 3;

    private Resting() {}

    static void measure(int tenants, Table table) {
        Path folder = Unchecked.get(() -> Files.createTempDirectory("bench"));
        try (var minio = new Minio(folder);
                var fleet = new Fleet(minio.endpoint)) {
            fleet.startOperator().onboard(tenants, List.of("prod"), true);
            fleet.stopOperator();
            var archives = fleet.rig.admin().resources(TenantArchive.class).inform();
            archives.getStore().list().forEach(archive -> fill(minio, archive.getSpec()));
            new FullHouse(fleet, tenants, List.of("prod"), 1, table).fill();
            fleet.startOperator(Map.of("INSPECTION_INTERVAL", "10s")).awaitBackedUp();

            Set<String> looks = ConcurrentHashMap.newKeySet();
            archives.addIndexers(Map.of("looks", archive -> {
                Optional.ofNullable(LastInspection.of(archive).last())
                        .filter(last -> last.verdict() == Inspection.Verdict.INTACT)
                        .ifPresent(last -> looks.add(archive.getMetadata().getName() + last.at()));
                return List.of();
            }));
            fleet.await(() -> assertThat(looks).hasSizeGreaterThanOrEqualTo(2 * tenants));
            RequestCounter.Counts mark = fleet.requests.now();
            int before = looks.size();
            fleet.await(() -> assertThat(looks).hasSizeGreaterThanOrEqualTo(before + ROUNDS * tenants));
            RequestCounter.Counts sent = fleet.requests.since(mark);
            table.row(
                    "At rest, with %d running databases under inspection".formatted(tenants),
                    "watches, the lease, and one write for each inspection",
                    "%d writes and %d reads for %d inspections",
                    sent.writes(),
                    sent.reads(),
                    looks.size() - before);
        } finally {
            Programs.run("rm", "-rf", folder.toString());
        }
    }

    private static void fill(Minio minio, ArchiveSpec archive) {
        var layout = new MemoryBucket().segments(1, 1, 2);
        assertThat(layout.base(1, 1, 1)).isEqualTo(FullHouse.NEWEST_BACKUP);
        try (Bucket bucket = LocalStore.open(
                LocalStore.s3(minio.endpoint, archive.objectStore().destinationPath()))) {
            layout.files.forEach((key, file) -> bucket.write(
                    archive.serverName() + key.substring("db".length()),
                    key.contains("wals") ? new byte[1] : file.content()));
        }
    }
}
