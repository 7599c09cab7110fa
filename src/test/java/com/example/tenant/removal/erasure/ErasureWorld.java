package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.k8s.Notice;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.HoldMarks;
import com.example.tenant.store.StoreFault;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An environment's archives in memory, with a store and two clocks. It carries out what the erasure gate decides. */
final class ErasureWorld {
    static final String BACKUP = "20260301T000000";
    static final String BASE = "base/" + BACKUP + "/data.tar";
    static final Duration WARNING = Duration.ofHours(72);

    final ErasureGate gate = new ErasureGate(new ExpirySchedule(WARNING));
    final MemoryBucket bucket = new MemoryBucket();
    final List<SimulatedArchive> lives = new ArrayList<>();
    final List<Notice> notices = new ArrayList<>();
    final Set<String> backedUp = new HashSet<>();

    Instant now = Instant.parse("2026-03-01T12:00:00Z");
    Duration operatorSkew = Duration.ZERO;
    Duration serverSkew = Duration.ZERO;
    boolean storeDown;

    /** The store answers for some other place, where there is nothing. */
    boolean storeAnswersWrongly;

    /** Told just before anything of an archive is destroyed. */
    Consumer<SimulatedArchive> onDestroy = life -> {};

    SimulatedArchive add() {
        pass(Duration.ofSeconds(1));
        var life = new SimulatedArchive(lives.size() + 1, now);
        Stream.of("archive.json", BASE, "wals/00000002.history")
                .forEach(file -> bucket.put(life.folder + "/" + file, "rows"));
        lives.add(life);
        return life;
    }

    /** One that has passed the deletion gate and gone. */
    SimulatedArchive ended(String keepFor, String snapshots) {
        SimulatedArchive life = add();
        life.seal(now, keepFor, snapshots);
        life.clusterRemains = false;
        return life;
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    Clocks clocks() {
        return Clocks.of(now.plus(operatorSkew), now.plus(serverSkew));
    }

    long files(SimulatedArchive life) {
        return bucket.files.keySet().stream()
                .filter(key ->
                        key.startsWith(life.folder + "/") && !key.contains("/holds/") && !key.contains("/rival/"))
                .count();
    }

    ErasureEvidence evidence(SimulatedArchive life) {
        return new ErasureEvidence(
                life.archive,
                Stream.concat(
                                lives.stream().map(other -> other.archive),
                                Stream.of(life)
                                        .filter(one -> one.duplicated)
                                        .map(one -> Archives.of(
                                                new ObjectMetaBuilder()
                                                        .withName("twin")
                                                        .build(),
                                                one.spec())))
                        .toList(),
                backedUp,
                life.clusterRemains,
                life.read ? List.of("a restore") : List.of(),
                List.copyOf(life.snapshots),
                List.copyOf(life.contents),
                List.copyOf(life.disks),
                life.outcome,
                "here");
    }

    ErasureGate.Decision step(SimulatedArchive life) {
        return step(life, Integer.MAX_VALUE);
    }

    /** The operator stops after that many of the actions. */
    ErasureGate.Decision step(SimulatedArchive life, int actions) {
        ErasureGate.Decision decision = gate.decide(evidence(life), clocks());
        life.archive = decision.wanted();
        life.outcome = decision.cleared() ? life.outcome : null;
        notices.addAll(decision.notices());
        if (decision.notices().stream()
                .anyMatch(notice -> notice.reason().word().equals("ErasureImminent"))) {
            life.warnings.put(life.spec().eraseAfter(), now);
        }
        decision.actions().stream().limit(actions).forEach(action -> perform(life, action));
        return decision;
    }

    /** Lets the operator work with no time passing. */
    void settle() {
        IntStream.range(0, 12).forEach(round -> lives.forEach(this::step));
    }

    private void perform(SimulatedArchive life, ErasureAction action) {
        if (action instanceof ErasureAction.Inspect inspect) {
            lives.stream()
                    .filter(other ->
                            other.name.equals(inspect.archive().getMetadata().getName()))
                    .forEach(other -> {
                        other.inspect(now.plus(operatorSkew), other.spec().createdAt());
                        other.archive =
                                Holds.add(other.archive, new HoldMarks(new BarmanFolder(bucket, other.folder)).read());
                    });
        } else if (action instanceof ErasureAction.Survey) {
            life.outcome = ask(life, store -> Eraser.survey(store, life.folder));
        } else if (action instanceof ErasureAction.EraseFiles files) {
            onDestroy.accept(life);
            life.outcome = ask(life, store -> Eraser.erase(store, files.clearance()));
        } else if (action instanceof ErasureAction.CreateSnapshotContent register) {
            String handle = register.snapshot().handle();
            life.contents.add(new ErasureEvidence.Content(
                    SimulatedArchive.ref(VolumeSnapshotContent.class, handle), handle, null, true, true));
        } else if (action instanceof ErasureAction.SetReclaimPolicyDelete abandon) {
            onDestroy.accept(life);
            abandon(life, abandon.clearance().object());
        } else {
            onDestroy.accept(life);
            delete(life, ((ErasureAction.Delete) action).clearance());
        }
    }

    private Eraser.Outcome ask(SimulatedArchive life, Function<Bucket, Eraser.Outcome> work) {
        if (storeDown) {
            return Eraser.Outcome.failed("cannot connect");
        }
        try {
            return work.apply(
                    storeAnswersWrongly
                            ? answeringForAnotherFolder()
                            : life.pathIsWrong() ? new MemoryBucket() : bucket);
        } catch (StoreFault fault) {
            return Eraser.Outcome.failed(fault.getMessage());
        }
    }

    private static Bucket answeringForAnotherFolder() {
        var other = new MemoryBucket();
        other.ignoresPrefixes = true;
        other.put("elsewhere/" + BASE, "rows");
        return other;
    }

    private static void abandon(SimulatedArchive life, ObjectRef object) {
        if (object.type() == VolumeSnapshotContent.class) {
            assertThat(life.spec().erasure().snapshots())
                    .as("named before it goes")
                    .contains(object.name());
            life.contents.replaceAll(content -> content.ref().equals(object)
                    ? new ErasureEvidence.Content(
                            object, content.handle(), content.snapshot(), content.knownToDriver(), false)
                    : content);
        } else {
            assertThat(life.spec().erasure().volumes())
                    .as("named before it goes")
                    .contains(object.name());
            assertThat(life.bytes).as("snapshots that may live inside it").isEmpty();
            life.disks.removeIf(disk -> disk.ref().equals(object));
        }
    }

    private static void delete(SimulatedArchive life, ObjectClearance clearance) {
        ObjectRef object = clearance.object();
        assertThat(clearance.onlyIfUnchanged()).isEqualTo(object.type() == VolumeSnapshotContent.class);
        if (object.type() == VolumeSnapshot.class) {
            life.snapshots.removeIf(snapshot -> snapshot.ref().equals(object));
            life.contents.replaceAll(content -> object.equals(content.snapshot())
                    ? new ErasureEvidence.Content(content.ref(), content.handle(), null, true, true)
                    : content);
        } else {
            assertThat(life.contents.removeIf(content -> content.ref().equals(object)
                            && content.snapshot() == null
                            && content.knownToDriver()
                            && !content.retained()))
                    .isTrue();
            life.bytes.remove(object.name());
        }
    }
}
