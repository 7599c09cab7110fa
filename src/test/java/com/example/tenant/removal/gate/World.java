package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A tenant that is being removed, in memory. It applies the gate's actions as the API server would. */
final class World {
    static final Installation.GateTimeouts TIMEOUTS =
            Installation.from(Map.of()).timeouts();
    static final String OUTSIDE = "https://s3.example.com";

    final List<SimulatedDatabase> databases = new ArrayList<>();
    final List<RestoreDrill> drills = new ArrayList<>();
    final List<String> unknown = new ArrayList<>();
    final Set<String> waived = new HashSet<>();
    Gate gate = new Gate(TIMEOUTS);
    Instant now = Instant.parse("2026-03-01T12:00:00Z");
    Instant requestedAt = now;
    DeletionSpec.Mode mode = DeletionSpec.Mode.FINAL;
    Duration grace = Duration.ZERO;
    Duration maxAge = Duration.ofHours(24);
    String keepBackupsFor;
    DeletionSpec.Policy applicationVolumes = DeletionSpec.Policy.RETAIN;
    boolean bindsEveryClaim;
    boolean protect;
    boolean committed;
    /** When a read first failed, while any does. */
    Instant faultSince;

    /** Told of each object just before it is deleted. */
    BiConsumer<SimulatedDatabase, ObjectRef> onDelete = (database, object) -> {};

    /** Told of each database just before the gate lets its clients back in. */
    Consumer<SimulatedDatabase> onReturn = database -> {};

    private int ids;

    String nextId() {
        return String.valueOf(100_000 + ids++);
    }

    ObjectRef ref(Class<? extends HasMetadata> type, String namespace, String name) {
        return new ObjectRef(
                type, namespace, name, "uid-" + nextId(), "1", now, null, List.of(), List.of("example.com/held"));
    }

    static ObjectRef withoutFinalizers(ObjectRef ref) {
        return new ObjectRef(
                ref.type(),
                ref.namespace(),
                ref.name(),
                ref.uid(),
                ref.resourceVersion(),
                ref.createdAt(),
                ref.deletingSince(),
                ref.owners(),
                List.of());
    }

    static ObjectRef changed(ObjectRef ref, Instant deletingSince, List<String> owners) {
        return new ObjectRef(
                ref.type(),
                ref.namespace(),
                ref.name(),
                ref.uid(),
                String.valueOf(Integer.parseInt(ref.resourceVersion()) + 1),
                ref.createdAt(),
                deletingSince,
                owners,
                ref.finalizers());
    }

    static TenantArchive edited(TenantArchive archive, Consumer<ObjectNode> change) {
        ObjectNode spec = Json.tree(archive.getSpec());
        change.accept(spec);
        return Archives.withSpec(archive, Json.as(spec, ArchiveSpec.class));
    }

    SimulatedDatabase add() {
        return add(BackupConfig.Method.PLUGIN, OUTSIDE);
    }

    SimulatedDatabase add(BackupConfig.Method method, String endpoint) {
        databases.add(new SimulatedDatabase(this, "env" + databases.size(), method, endpoint));
        return databases.get(databases.size() - 1);
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    Removal removal() {
        var rules = new DeletionRules(
                protect,
                false,
                grace,
                mode,
                maxAge,
                null,
                keepBackupsFor,
                DeletionRules.Volumes.of(null, applicationVolumes));
        return new Removal(
                databases.stream()
                        .map(database -> new Removal.Target(
                                EnvironmentId.of(database.archive.getSpec()),
                                database.extent,
                                "db",
                                database.ephemeral,
                                database.hasSuccessor,
                                rules,
                                requestedAt,
                                committed
                                        ? databases.stream()
                                                .map(frozen -> frozen.uid)
                                                .toList()
                                        : null))
                        .toList(),
                Set.copyOf(waived),
                databases.stream()
                        .filter(database -> database.extent == TenantStatus.Extent.ENVIRONMENT)
                        .map(database -> database.namespace)
                        .collect(Collectors.toSet()),
                committed);
    }

    /** What could not be read is missing from it: the archives, the drills, a namespace, or all of one but its Clusters. */
    Evidence evidence() {
        boolean archivesRead = !unknown.contains("archives");
        return new Evidence(
                databases.stream().collect(Collectors.toMap(database -> database.namespace, this::visible)),
                databases.stream()
                        .filter(database -> archivesRead && !database.ephemeral)
                        .flatMap(database -> Stream.of(database.archive, database.record))
                        .filter(Objects::nonNull)
                        .toList(),
                archivesRead,
                unknown.contains("drills") ? List.of() : List.copyOf(drills),
                List.copyOf(unknown));
    }

    private Evidence.NamespaceEvidence visible(SimulatedDatabase database) {
        Evidence.NamespaceEvidence place =
                unknown.contains(database.namespace) ? Evidence.NamespaceEvidence.GONE : database.place();
        return !unknown.contains("backups of " + database.namespace)
                ? place
                : new Evidence.NamespaceEvidence(
                        place.namespace(),
                        new NamespaceInventory(place.inventory().clusters(), List.of(), List.of(), List.of()),
                        List.of(),
                        Map.of(),
                        Set.of(),
                        List.of(),
                        "");
    }

    Decision decide() {
        return decide(evidence());
    }

    Decision decide(Evidence evidence) {
        faultSince = evidence.readFailures().isEmpty() ? null : requireNonNullElse(faultSince, now);
        return gate.decide(removal(), evidence, requireNonNullElse(faultSince, now), now);
    }

    /** Decides, and carries the decision out. */
    Decision step() {
        Decision decision = decide();
        decision.actions().forEach(this::apply);
        return decision;
    }

    /** Lets the gate and a working CNPG run until the condition holds for the next decision, which is returned. */
    Decision until(Predicate<Decision> condition) {
        for (int round = 0; round < 40; round++) {
            if (condition.test(decide())) {
                return decide();
            }
            step();
            databases.forEach(SimulatedDatabase::runCnpg);
        }
        throw new AssertionError("the gate stays at " + decide());
    }

    Decision untilAction(Class<? extends Action> type) {
        return until(decision -> decision.actions().stream().anyMatch(type::isInstance));
    }

    void finish() {
        until(decision -> decision.state() == Decision.State.FINISHED);
    }

    /** Returns false where the API server would answer with a conflict. */
    boolean apply(Action action) {
        if (action instanceof Action.Wake wake) {
            return patch(wake.cluster(), database -> {
                database.hibernated = false;
                database.gate = new GateState(database.gate.failure(), database.gate.shutOut(), true);
            });
        } else if (action instanceof Action.Unfence unfence) {
            return patch(unfence.cluster(), database -> database.fenced = false);
        } else if (action instanceof Action.ShutOut shutOut) {
            return shutOut(shutOut);
        } else if (action instanceof Action.ReadEnd read) {
            return patch(
                    read.cluster(),
                    database -> database.gate =
                            database.gate.with(database.gate.shutOut().withEnd(database.end())));
        } else if (action instanceof Action.Stop stop && stop.cluster().gate().shutOut() != null) {
            return patch(stop.cluster(), database -> {
                database.hibernated = true;
                database.gate = database.gate.with(database.gate.shutOut().stopping(NullNode.getInstance(), now));
            });
        } else if (action instanceof Action.Stop stop) {
            return patch(stop.cluster(), database -> {
                database.hibernated = true;
                database.gate = new GateState(
                        database.gate.failure(),
                        new GateState.ShutOut(
                                nextId(),
                                now.toString(),
                                List.of(),
                                NullNode.getInstance(),
                                true,
                                ++database.generation,
                                null,
                                null),
                        database.gate.woken());
            });
        } else if (action instanceof Action.RetainVolume retain) {
            databases.forEach(database -> database.retain(retain.volume().disk(), retain.archive()));
        } else if (action instanceof Action.RecordVolumes record) {
            return recordVolumes(record);
        } else if (action instanceof Action.KeepSecrets) {
            return true;
        } else if (action instanceof Action.LetClientsIn lift) {
            return patch(
                    lift.cluster(),
                    database -> letIn(database, new GateState(lift.failure(), null, database.gate.woken())));
        } else if (action instanceof Action.CallOff callOff) {
            return patch(callOff.cluster(), database -> letIn(database, GateState.UNTOUCHED));
        } else if (action instanceof Action.TakeBackup take) {
            in(take.request().cluster().ref().namespace())
                    .request(take.request().purpose());
        } else if (action instanceof Action.DeleteUnfinishedBackup clear) {
            backup(clear.clearance().object()).listed = false;
        } else if (action instanceof Action.Drill drill) {
            drills.add(Drills.of(
                    drill.name(),
                    "acme",
                    Drills.FINAL,
                    Drills.spec(drill.archive().getMetadata().getName(), drill.backupId(), null)
                            .withEnd(drill.end())));
        } else if (action instanceof Action.Inspect inspect) {
            in(inspect.archive().getSpec().namespace()).inspect(inspect.request());
        } else if (action instanceof Action.RemoveOwnerReferences detach
                && detach.object().type() == Backup.class) {
            backup(detach.object()).ref = changed(detach.object(), null, List.of());
        } else if (action instanceof Action.RemoveOwnerReferences detach) {
            backup(detach.object()).snapshotOwners = List.of();
        } else if (action instanceof Action.RetainContent retain) {
            backup(retain.content()).contentRetained = true;
        } else if (action instanceof Action.WriteArchive change) {
            in(change.wanted().getSpec().namespace()).archive = change.wanted();
        } else if (action instanceof Action.Delete delete) {
            return delete(delete.clearance());
        } else {
            committed = true;
        }
        return true;
    }

    private boolean shutOut(Action.ShutOut shutOut) {
        return patch(shutOut.cluster(), database -> {
            database.token = nextId();
            database.rejects = true;
            database.gate = new GateState(
                    database.gate.failure(),
                    new GateState.ShutOut(
                            database.token,
                            now.toString(),
                            shutOut.formerPods(),
                            NullNode.getInstance(),
                            false,
                            ++database.generation,
                            null,
                            null),
                    database.gate.woken());
        });
    }

    private boolean recordVolumes(Action.RecordVolumes record) {
        SimulatedDatabase database = in(record.target().id().namespace());
        if (record.archive() == null) {
            database.record = Archives.withRetained(
                    ArchiveSpecs.withoutDatabase(
                            Specs.tenant("environments: []"),
                            record.target().id(),
                            "db",
                            null,
                            List.of(database.archive),
                            now),
                    record.retained());
        } else if (record.archive() == database.record) {
            database.record = Archives.withRetained(database.record, record.retained());
        } else if (record.archive() == database.archive) {
            database.archive = Archives.withRetained(database.archive, record.retained());
        } else {
            return false;
        }
        return true;
    }

    private void letIn(SimulatedDatabase database, GateState state) {
        if (database.gate.shutOut() != null) {
            onReturn.accept(database);
            database.hibernated &= database.gate.shutOut().stopBegan() == null;
            database.generation++;
        }
        database.gate = state;
        database.rejects = false;
        database.token = null;
    }

    private boolean patch(ClusterFacts seen, Consumer<SimulatedDatabase> change) {
        SimulatedDatabase database = in(seen.ref().namespace());
        if (!seen.ref().equals(database.cluster)) {
            return false;
        }
        change.accept(database);
        database.touch();
        return true;
    }

    private boolean delete(Clearance clearance) {
        ObjectRef object = clearance.object();
        SimulatedDatabase database = in(requireNonNullElse(object.namespace(), object.name()));
        if (object.uid().equals(database.uid) && clearance.onlyIfUnchanged() && !object.equals(database.cluster)) {
            return false;
        }
        onDelete.accept(database, object);
        if (object.uid().equals(database.uid)) {
            database.cluster = null;
            database.pods = List.of();
        } else if (object.type() == Namespace.class) {
            database.namespaceRef = null;
        }
        database.foreign.removeIf(other -> other.ref().equals(object));
        database.removeVolumes(volume -> volume.ref().equals(object));
        database.databaseObjects.remove(object);
        return true;
    }

    void endDrill(RestoreDrill drill, RestoreDrill.Phase result) {
        drills.set(
                drills.indexOf(drill),
                Json.as(
                        Json.tree(drill)
                                .putPOJO(
                                        "status",
                                        new RestoreDrill.Outcome(
                                                result,
                                                "the query returned false",
                                                null,
                                                drill.getSpec().backupID(),
                                                null,
                                                null,
                                                null,
                                                null)),
                        RestoreDrill.class));
    }

    private SimulatedDatabase in(String namespace) {
        return databases.stream()
                .filter(database -> database.namespace.equals(namespace))
                .findFirst()
                .orElseThrow();
    }

    private Taken backup(ObjectRef named) {
        return databases.stream()
                .flatMap(database -> database.backups.stream())
                .filter(backup -> backup.ref.name().equals(named.name()))
                .findFirst()
                .orElseThrow();
    }
}
