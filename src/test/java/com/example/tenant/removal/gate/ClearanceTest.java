package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Which rule clears what, and for whom a point of no return was passed. */
class ClearanceTest {
    private final World world = new World();
    private final SimulatedDatabase database = world.add();

    private List<String> clearances() {
        List<String> given = new ArrayList<>();
        world.until(decision -> {
            decision.actions().stream()
                    .filter(Action.Delete.class::isInstance)
                    .map(action -> ((Action.Delete) action).clearance())
                    .forEach(
                            clearance -> given.add(clearance.object().type().getSimpleName() + " " + clearance.rule()));
            return decision.state() == Decision.State.FINISHED;
        });
        return given;
    }

    @Test
    void aSealClearsTheClusterAndItsVolumes() {
        assertThat(clearances())
                .containsExactly(
                        "Cluster SEALED",
                        "PersistentVolumeClaim SEALED",
                        "ScheduledBackup DATABASE_GONE",
                        "Namespace DATABASE_GONE");
    }

    @Test
    void aWaiverClearsWhatItNamesAndWhatThatOwns() {
        world.waived.add(database.uid);
        ObjectRef owned = World.changed(database.volumes.get(0).ref(), null, List.of(database.uid));
        database.volumes.set(0, new VolumeFacts(owned, "db", false, null, false, null, null, false));

        assertThat(clearances()).startsWith("Cluster WAIVED", "PersistentVolumeClaim OWNER_WAIVED");
    }

    @Test
    void anEphemeralEnvironmentNeedsNoSeal() {
        database.ephemeral = true;

        assertThat(clearances())
                .contains("Cluster EPHEMERAL", "PersistentVolumeClaim EPHEMERAL", "Namespace EPHEMERAL");
    }

    @Test
    void aClusterThatCameAfterThePointOfNoReturnBlocksUntilItIsWaived() {
        Removal.Target asked = world.removal().targets().get(0);
        var frozen = asked.withClusterName("db")
                .withEphemeral(false)
                .withHasSuccessor(false)
                .withClusterUids(List.of("an-earlier-one"));
        Function<Set<String>, Decision> waiving = waived ->
                world.gate.decide(new Removal(List.of(frozen), waived, Set.of(), true), world.evidence(), world.now);

        assertThat(waiving.apply(Set.of()).actions()).isEmpty();
        assertThat(waiving.apply(Set.of()).blocks())
                .singleElement()
                .matches(block -> block.message().contains("after the point of no return"));
        assertThat(waiving.apply(Set.of(database.uid)).blocks()).isEmpty();
    }
}
