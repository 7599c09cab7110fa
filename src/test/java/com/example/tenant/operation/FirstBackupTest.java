package com.example.tenant.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.Installation;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstBackupTest {
    private static final String BEGAN = "2026-03-01T02:00:00Z";

    /** The final Backup is not among the objects, since the plugin deletes it once the folder has changed. */
    @ParameterizedTest
    @CsvSource({"60, 29, false", "60, 31, true", "3600, 179, false", "3600, 181, true"})
    void itMayRunThreeTimesAsLongAsTheFinalBackupDid(int finalSeconds, int minutes, boolean givenUp) {
        String meta = "resourceVersion: '1', creationTimestamp: '" + BEGAN + "'";
        ClusterFacts cluster =
                ClusterFacts.of(Specs.of(Cluster.class, "{metadata: {name: db, uid: life, " + meta + "}, spec: {}}"));
        BackupFacts running = BackupFacts.of(
                Specs.of(
                        Backup.class,
                        "{metadata: {name: first, uid: b, %s, annotations: {tenant.example.com/purpose: 'operation:upgrade'}}, spec: {cluster: {name: db}, method: plugin}, status: {phase: started}}"
                                .formatted(meta)),
                List.of());
        DatabaseOperation record = Specs.of(
                DatabaseOperation.class,
                "{metadata: {uid: upgrade}, status: {phase: Starting, since: '%s', plan: {backup: final, backupSeconds: %d}}}"
                        .formatted(BEGAN, finalSeconds));
        Instant now = Instant.parse(BEGAN).plus(Duration.ofMinutes(minutes));
        var flaws = new BackupFlaws(
                cluster,
                Specs.of(ArchiveSpec.class, "method: plugin"),
                Lineage.current(List.of(), cluster),
                new NamespaceInventory(List.of(cluster), List.of(), List.of(running), List.of()),
                Instant.MIN,
                now);

        assertThat(new FirstBackup(
                                flaws,
                                cluster,
                                record,
                                Installation.from(Map.of()).timeouts(),
                                now)
                        .terminalFailure()
                        .isPresent())
                .isEqualTo(givenUp);
    }
}
