package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One Cluster whose backups have gone to two folders in turn. */
class LineageTest {
    private final World world = new World();
    private final SimulatedDatabase database = world.add();

    /** Another archive of the same Cluster. */
    private TenantArchive another(String name, String folder, Instant createdAt) {
        ObjectNode tree = Json.tree(database.archive);
        tree.withObjectProperty("metadata").put("name", name);
        tree.withObjectProperty("spec").put("serverName", folder).put("createdAt", createdAt.toString());
        return Json.as(tree, TenantArchive.class);
    }

    private List<String> backupsOf(TenantArchive archive, TenantArchive... all) {
        return database.inventory().goodBackups(Lineage.of(archive, List.of(all)), world.now).stream()
                .map(backup -> backup.ref().name())
                .toList();
    }

    @Test
    void eachBackupBelongsToTheLineageThatItBeganIn() {
        TenantArchive first = another("first", "one", world.now.plusSeconds(30));
        String early = database.goodBackup().ref.name();
        world.pass(Duration.ofHours(1));
        TenantArchive second = another("second", "two", world.now);
        String middle = database.goodBackup().ref.name();
        world.pass(Duration.ofHours(1));
        TenantArchive third = another("third", "three", world.now);
        String late = database.goodBackup().ref.name();

        assertThat(backupsOf(first, second, third, first))
                .as("the first has no start, so no clock can be off")
                .containsExactly(early);
        assertThat(backupsOf(second, first, second, third)).containsExactly(middle);
        assertThat(backupsOf(third, first, second, third)).containsExactly(late);
    }

    @Test
    void aCopyOfAnArchiveUnderAnotherNameIsTheSameLineage() {
        TenantArchive original = another("original", "one", world.now);
        TenantArchive copy = another("copy", "one", world.now.plusSeconds(60));
        assertThat(Lineage.of(copy, List.of(original, copy))).isEqualTo(Lineage.of(original, List.of(original)));
    }

    @Test
    void theCurrentArchiveIsTheOneThatTheClusterNamesOrElseTheNewest() {
        TenantArchive older = another("older", "one", world.now.plusSeconds(1));
        TenantArchive newer = another("newer", "two", world.now.plusSeconds(2));
        assertThat(Lineage.archiveOf(List.of(newer, older), database.facts())).contains(newer);
        assertThat(Lineage.archiveOf(List.of(newer, database.archive, older), database.facts()))
                .contains(database.archive);
        assertThat(Lineage.archiveOf(List.of(world.add().archive), database.facts()))
                .isEmpty();
    }

    @Test
    void theGateDoesNotCountABackupOfAnEarlierLineage() {
        world.mode = DeletionSpec.Mode.RECENT;
        database.goodBackup();
        TenantArchive earlier = another("earlier", "before", world.now.minusSeconds(3600));
        world.pass(Duration.ofHours(1));
        database.archive = another(
                database.archive.getMetadata().getName(),
                database.archive.getSpec().serverName(),
                world.now);
        Evidence alone = world.evidence();
        assertThat(world.decide(alone).actions()).singleElement().isInstanceOf(Action.Stop.class);

        var both = new Evidence(alone.namespaces(), List.of(earlier, database.archive), true, List.of(), List.of());
        assertThat(world.decide(both).actions()).singleElement().isInstanceOf(Action.TakeBackup.class);
    }
}
