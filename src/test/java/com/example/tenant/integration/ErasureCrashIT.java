package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Erasure;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Crashes;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.store.Eraser;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The operator is stopped every few writes of an erasure, and a new one takes over each time. */
class ErasureCrashIT {

    @Test
    void filesSnapshotsAndTheRetainedVolumeGoAllTheSame() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = Sample.on(rig)
                    .withClass("backup: {method: volumeSnapshot, volumeSnapshot: {className: snapshots}}");
            Platform.Bucket bucket = rig.bucket(tenant.name);
            Seal seal = tenant.storingIn(bucket)
                    .active()
                    .delete()
                    .awaitGone()
                    .newestArchive()
                    .seal();
            rig.stopOperator();
            // Enough for several batches, between which an operator is stopped too.
            String folder = "tenants/" + tenant.name + "/default/"
                    + tenant.newestArchive().serverName();
            // In small folders, since rclone reads a file's folder again for each deletion.
            bucket.shell(
                    "cd %s/wals; for n in $(seq %d); do log=$(printf 00000009%%08X $n); mkdir $log; (cd $log; touch $(printf \"$log%%08X \" $(seq 25))); done"
                            .formatted(folder, (Eraser.BATCH + 100) / 25));
            long files = bucket.shell("find . -type f").lines().count();

            tenant.editArchive(0, "{eraseAfter: '2020-01-01T00:00:00Z'}");
            var crashes = new Crashes(rig.operator());
            crashes.repeatedlyUntil(() -> tenant.newestArchive().phase() == TenantArchive.Phase.ERASED);

            assertThat(bucket.shell("find . -type f")).isEmpty();
            assertThat(rig.snapshotExists(seal.snapshots().get(0))).isFalse();
            assertThat(rig.admin().resources(VolumeSnapshotContent.class).list().getItems())
                    .isEmpty();
            assertThat(rig.admin().persistentVolumes().list().getItems()).isEmpty();
            Erasure erasure = tenant.newestArchive().erasure();
            assertThat(erasure.files()).isEqualTo(files).isGreaterThan(Eraser.BATCH);
            assertThat(erasure.snapshots()).contains(seal.snapshots().get(0).handle());
            assertThat(erasure.volumes()).isEqualTo(seal.retainedVolumes()).isNotEmpty();
            assertThat(crashes.writes()).hasSizeGreaterThan(6);
        }
    }
}
