package com.example.tenant.removal.gate;

import static com.example.tenant.api.RetainedVolume.Use.APPLICATION;
import static com.example.tenant.api.RetainedVolume.Use.DATABASE;
import static com.example.tenant.api.RetainedVolume.Use.STANDBY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.ErasureBuilder;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.DeletionRules;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which volumes a removal retains, as what, and in which archive. */
class VolumeRetentionTest {
    private final World world = new World();
    private SimulatedDatabase database;

    @BeforeEach
    void aSealedDatabaseWithOneBoundVolume() {
        world.bindsEveryClaim = true;
        database = world.add();
        sealWith(Sealing.seal(Seal.Basis.FINAL, List.of(database.uid, claim(0).uid()), world.now));
        world.committed = true;
    }

    private void sealWith(Seal seal) {
        database.archive = Archives.sealed(database.archive, seal, database.uid);
    }

    private ObjectRef claim(int index) {
        return database.volumes.get(index).ref();
    }

    private VolumeRetention retention() {
        Removal removal = world.removal();
        return new VolumeRetention(removal, removal.targets().get(0), world.evidence(), world.now);
    }

    private Optional<Action.RecordVolumes> nextRecord() {
        return retention().actions().stream()
                .filter(Action.RecordVolumes.class::isInstance)
                .map(Action.RecordVolumes.class::cast)
                .findFirst();
    }

    /** Carries the actions out, and returns what the archives then list. */
    private List<RetainedVolume> retained() {
        retention().actions().forEach(world::apply);
        return Stream.concat(Stream.of(database.archive), Stream.ofNullable(database.record))
                .flatMap(archive -> archive.getSpec().retainedVolumes().stream())
                .toList();
    }

    private Map<String, RetainedVolume.Use> usesByClaim() {
        return retained().stream()
                .collect(Collectors.toMap(volume -> volume.claim().name(), RetainedVolume::use));
    }

    private Action.KeepSecrets keepSecrets() {
        return (Action.KeepSecrets) retention().keepSecrets().findFirst().orElseThrow();
    }

    private void replaceVolume(int index, ObjectRef claim, boolean initializing, boolean borrowed) {
        VolumeFacts was = database.volumes.get(index);
        database.volumes.set(
                index,
                new VolumeFacts(claim, was.cluster(), initializing, was.disk(), false, was.entry(), null, borrowed));
    }

    @Test
    void theRecordIsWrittenBeforeTheVolumeIsMarkedAndThenNothingIsLeftToDo() {
        List<Action> actions = retention().actions();

        assertThat(actions).hasSize(2).first().isInstanceOf(Action.RecordVolumes.class);
        assertThat(actions.get(1)).isEqualTo(new Action.RetainVolume(database.volumes.get(0), "archive-env0"));
        actions.forEach(world::apply);
        assertThat(retention().actions()).isEmpty();
    }

    @Test
    void nothingIsDeletedUntilTheVolumeIsRetained() {
        world.untilAction(Action.Delete.class);

        assertThat(database.volumes.get(0).retainedFor()).isEqualTo("archive-env0");
    }

    @Test
    void thePrimaryAndTheApplicationKeepTheirVolumesAndAStandbyDoesNot() {
        VolumeFacts standby = database.addVolume("db", false);
        VolumeFacts files = database.addVolume(null, false);
        var retain = DeletionRules.Volumes.of(null, DeletionSpec.Policy.RETAIN);
        var delete = DeletionRules.Volumes.of(null, DeletionSpec.Policy.DELETE);

        assertThat(VolumeRetention.wouldKeep(database.volumes.get(0), database.inventory(), delete))
                .isTrue();
        assertThat(VolumeRetention.wouldKeep(standby, database.inventory(), retain))
                .isFalse();
        assertThat(VolumeRetention.wouldKeep(files, database.inventory(), delete))
                .isFalse();
        assertThat(usesByClaim()).containsOnly(entry("db-1", DATABASE), entry("files-3", APPLICATION));
    }

    @Test
    void applicationVolumesAreNotRetainedUnderThePolicyDelete() {
        database.addVolume(null, false);
        world.applicationVolumes = DeletionSpec.Policy.DELETE;

        assertThat(usesByClaim()).containsOnlyKeys("db-1");
    }

    @Test
    void removingOnlyTheDatabaseLeavesOtherVolumesAlone() {
        database.addVolume(null, false);
        database.addVolume("other", false);
        database.extent = TenantStatus.Extent.DATABASE;

        assertThat(usesByClaim()).containsOnlyKeys("db-1");
        assertThat(database.archive.getSpec().retained().namespaceUID()).isNull();
    }

    @Test
    void anEphemeralEnvironmentKeepsNeitherVolumesNorSecrets() {
        database.ephemeral = true;

        assertThat(retention().actions()).isEmpty();
        assertThat(retention().keepSecrets()).isEmpty();
    }

    @Test
    void aStandbyIsRetainedIfSnapshotsMayLiveInsideIt() {
        VolumeFacts standby = database.addVolume("db", false);
        database.addVolume("db", false);
        sealWith(database.archive
                .seal()
                .withRetainedVolumes(List.of(standby.disk().name())));

        assertThat(usesByClaim()).containsOnly(entry("db-1", DATABASE), entry("db-2", STANDBY));
    }

    @Test
    void afterAFailoverTheNewPrimaryIsRetainedAndTheOldOneCountsAsAStandby() {
        database.addVolume("db", false);
        retained();
        database.primary = "db-2";

        assertThat(usesByClaim()).containsOnly(entry("db-1", STANDBY), entry("db-2", DATABASE));
    }

    @Test
    void aFormerPrimaryCountsAsAStandbyEvenIfItsClaimHasGone() {
        database.addVolume("db", false);
        retained();
        database.primary = "db-2";
        database.volumes.remove(0);

        assertThat(usesByClaim()).containsOnly(entry("db-1", STANDBY), entry("db-2", DATABASE));
    }

    @Test
    void theRecordStaysAsItIsWhileTheClusterAndItsClaimsAreDeleted() {
        database.addVolume("db", false);
        List<RetainedVolume> before = retained();

        database.cluster = null;
        assertThat(retained()).isEqualTo(before);
        database.volumes.clear();
        assertThat(retained()).isEqualTo(before);
    }

    @Test
    void withoutAPrimaryEveryVolumeThatMayHaveDataIsRetained() {
        database.primary = null;
        database.addVolume("db", true);
        database.addVolume("db", false);
        replaceVolume(2, claim(2), false, true);
        database.addVolume("db", true);
        world.pass(Duration.ofHours(-1));
        replaceVolume(3, world.ref(PersistentVolumeClaim.class, database.namespace, "db-4"), true, false);

        assertThat(usesByClaim())
                .as("db-2 is empty, db-3 belongs to another archive, and db-4 is older than the Cluster")
                .containsOnly(entry("db-1", DATABASE), entry("db-4", DATABASE));
    }

    @Test
    void theVolumesOfALostClusterAreRetainedUnlessTheyAreEmpty() {
        database.addVolume("db", true);
        database.cluster = null;

        assertThat(usesByClaim()).containsOnly(entry("db-1", DATABASE));
    }

    @Test
    void aWaivedVolumeIsRetainedEvenAfterItsClusterWasDeleted() {
        retained();
        database.cluster = null;
        world.waived.add(database.addVolume("db", true).ref().uid());

        assertThat(retained()).extracting(RetainedVolume::waived).containsExactly(null, true);
    }

    @Test
    void aVolumeCountsAsWaivedThroughItsClusterOrItsOwner() {
        assertThat(retained()).singleElement().matches(volume -> volume.waived() == null);

        world.waived.add(database.uid);
        assertThat(retained()).singleElement().matches(RetainedVolume::waived);

        world.waived.clear();
        world.waived.add("owner");
        replaceVolume(0, World.changed(claim(0), null, List.of("owner")), false, false);
        assertThat(retained()).singleElement().matches(RetainedVolume::waived);
    }

    @Test
    void theArchiveIsFoundByItsClusterOrByAClaimThatItsSealClears() {
        database.archive = Archives.sealed(database.archive, database.archive.seal(), "another");
        assertThat(nextRecord().orElseThrow().archive()).isSameAs(database.archive);

        sealWith(Sealing.seal(Seal.Basis.FINAL, List.of(), world.now));
        assertThat(nextRecord().orElseThrow().archive()).isSameAs(database.archive);
    }

    @Test
    void anArchiveThatIsUnsealedBeingErasedOrOfAnotherDatabaseGetsNoVolumes() {
        TenantArchive sealed = database.archive;
        Erasure erasure = ErasureBuilder.builder()
                .ground(Erasure.Ground.ERASE_NOW)
                .startedAt(world.now.toString())
                .build();

        for (TenantArchive unfit : List.of(
                Archives.unsealed(sealed),
                Archives.withErasure(sealed, erasure),
                Archives.sealed(sealed, Sealing.seal(Seal.Basis.FINAL, List.of(), world.now), "another"))) {
            database.archive = unfit;

            assertThat(retention().actions())
                    .singleElement()
                    .matches(action -> ((Action.RecordVolumes) action).archive() == null);
        }
    }

    @Test
    void theArchiveThatARemovalMadeServesOnlyThatNamespace() {
        database.archive = Archives.unsealed(database.archive);
        retained();
        assertThat(keepSecrets().archive()).isSameAs(database.record);

        database.namespaceRef = world.ref(Namespace.class, null, database.namespace);
        assertThat(keepSecrets().archive()).isNull();
    }

    @Test
    void theArchiveThatADatabasesRemovalMadeDoesNotServeALaterRemoval() {
        database.extent = TenantStatus.Extent.DATABASE;
        database.archive = Archives.unsealed(database.archive);
        retained();
        assertThat(keepSecrets().archive()).isSameAs(database.record);

        world.requestedAt = world.now.plusSeconds(1);
        assertThat(keepSecrets().archive()).isNull();
    }

    @Test
    void keepingSecretsAndRecordingVolumesDoNotUndoEachOther() {
        assertThat(keepSecrets().retained().volumes()).isEmpty();
        retained();
        RetainedData stored = database.archive.getSpec().retained().withSecrets(List.of("kept"), List.of("big"), null);
        database.archive = Archives.withRetained(database.archive, stored);
        assertThat(keepSecrets().retained()).isEqualTo(stored);

        database.addVolume(null, false);
        RetainedData next = nextRecord().orElseThrow().retained();

        assertThat(next.volumes()).hasSize(2);
        assertThat(next.secrets()).containsExactly("kept");
        assertThat(next.secretsLeftOut()).containsExactly("big");
    }
}
