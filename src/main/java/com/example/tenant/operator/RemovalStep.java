package com.example.tenant.operator;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.deletion.Action;
import com.example.tenant.deletion.Block;
import com.example.tenant.deletion.Decision;
import com.example.tenant.deletion.Evidence;
import com.example.tenant.deletion.Gate;
import com.example.tenant.deletion.Removal;
import com.example.tenant.deletion.RemovalPlan;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.LiveEvidence;
import com.example.tenant.kube.LiveView;
import com.example.tenant.kube.View;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Ref;
import com.example.tenant.model.Words;
import com.example.tenant.status.Notice;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs a Tenant's removals through the gate: read the evidence, decide, act, and again until there is nothing to do. */
final class RemovalStep {
    private static final int MAX_ROUNDS = 12;
    /** Events announce most changes, but not those of pods, and not the passing of time. */
    private static final Duration BUSY_POLL = Duration.ofSeconds(2);

    private static final Duration IDLE_POLL = Duration.ofSeconds(5);

    private final Kube kube;
    private final Gate gate;
    private final GateActions actions;
    private final RemovalSlots slots;
    private final StoreAccess stores;
    private final Diagnosis diagnosis;
    private final Duration longestRefusal;
    /** Since when each removal's reads or writes have been failing: by tenant, then by its first namespace. */
    private final Map<String, Map<String, Instant>> faults = new ConcurrentHashMap<>();

    RemovalStep(
            Kube kube,
            Installation.Patience patience,
            GateActions actions,
            RemovalSlots slots,
            StoreAccess stores,
            Diagnosis diagnosis) {
        this.diagnosis = diagnosis;
        this.kube = kube;
        this.gate = new Gate(patience);
        this.actions = actions;
        this.slots = slots;
        this.stores = stores;
        this.longestRefusal = patience.queue();
    }

    void run(Pass pass, RemovalPlan plan) {
        boolean needsSlot = false;
        Map<String, Instant> earlier = requireNonNullElse(faults.remove(pass.name()), Map.of());
        for (Removal removal : plan.removals()) {
            String key = removal.targets().get(0).site().namespace();
            var run = new Run(pass, removal, earlier.getOrDefault(key, pass.now));
            if (!pass.attempt(run::advance, run::failed) || run.blind) {
                faults.computeIfAbsent(pass.name(), tenant -> new HashMap<>()).put(key, run.faultSince);
            }
            run.report();
            needsSlot |= run.needsSlot;
        }
        if (!needsSlot) {
            slots.release(pass.name());
        }
        plan.retained()
                .forEach(
                        target -> pass.attempt(Aspect.NAMESPACE, target.site().namespace(), () -> letGo(pass, target)));
    }

    /** Undoes the gate's work in a namespace whose database is to stay after all. */
    void callOff(Pass pass, View view, String namespace) {
        for (Cluster cluster : LiveView.ifInstalled(() -> view.in(Cluster.class, namespace))) {
            ClusterFacts facts = ClusterFacts.of(cluster);
            List<Action> undo = Gate.callOff(
                    facts,
                    Archives.find(view.of(TenantArchive.class, pass.name()), facts)
                            .orElse(null));
            if (view == kube.live()) {
                undo.forEach(action -> actions.perform(pass, action));
            } else if (!undo.isEmpty()) {
                // The cache may still show a Cluster that the gate has just deleted; its seal must stay.
                callOff(pass, kube.live(), namespace);
            }
        }
    }

    private void letGo(Pass pass, Removal.Target target) {
        String name = target.site().namespace();
        callOff(pass, kube.live(), name);
        Namespace namespace = kube.live().get(Namespace.class, null, name);
        if (namespace != null && !target.extent().name().equals(Marks.annotation(namespace, Marks.RETAINED))) {
            kube.writer().annotate(namespace, Marks.RETAINED, target.extent().name());
            kube.events()
                    .record(
                            pass.tenant(),
                            new Notice(
                                    false,
                                    "Retained",
                                    name + ": the operator has let go of the "
                                            + (target.takesNamespace() ? "namespace" : "database")
                                            + ", and nothing was deleted"));
        }
    }

    /** One removal, in one pass. */
    private final class Run {
        private final Pass pass;
        private Removal removal;
        private String step = "starting";
        private List<Block> blocks = List.of();
        private boolean needsSlot;
        private boolean finished;
        private boolean blind;
        private final Instant faultSince;

        Run(Pass pass, Removal removal, Instant faultSince) {
            this.faultSince = faultSince;
            this.pass = pass;
            this.removal = removal;
        }

        void advance() {
            if (removal.committed() ? onlyNamespacesRemain() : !mayBegin()) {
                return;
            }
            for (int round = 0; round < MAX_ROUNDS; round++) {
                Evidence evidence = evidence();
                List<ClusterFacts> clusters = removal.targets().stream()
                        .flatMap(target -> evidence.clustersOf(target).stream())
                        .toList();
                if (round == 0) {
                    stores.renewCredentials(pass, clusters);
                }
                blind = !evidence.unknown().isEmpty();
                Decision decision = gate.decide(removal, evidence, faultSince, Instant.now());
                step = decision.step();
                blocks = decision.blocks().stream()
                        .map(block -> clusters.stream()
                                .filter(cluster -> block.concerns(cluster.ref()))
                                .findFirst()
                                .map(cluster -> block.because(diagnosis.ofStore(pass, cluster, block.cause())))
                                .orElse(block))
                        .toList();
                needsSlot = decision.state() == Decision.State.BACKING_UP;
                finished = decision.state() == Decision.State.FINISHED;
                if (decision.actions().isEmpty()) {
                    pass.recheckIn(
                            finished ? Duration.ZERO : decision.state() == Decision.State.IDLE ? IDLE_POLL : BUSY_POLL);
                    return;
                }
                decision.actions().forEach(this::perform);
            }
            pass.recheckIn(BUSY_POLL);
        }

        private Evidence evidence() {
            return LiveEvidence.read(kube.live(), removal, kube.caches()::archivesStoredAt);
        }

        void failed(Problem problem) {
            Block fault = Block.ofFailedStep(problem);
            blocks = List.of(fault);
            if (pass.now.isAfter(faultSince.plus(longestRefusal))) {
                pass.attempt(
                        Aspect.DATABASE,
                        removal.targets().get(0).site().namespace(),
                        () -> gate.giveUp(removal, evidence(), fault, Instant.now())
                                .forEach(this::perform));
            }
        }

        /** Kubernetes can take minutes over them, and an event tells of each one's end. Reading the evidence is for when they are late. */
        private boolean onlyNamespacesRemain() {
            List<Instant> late = removal.targets().stream()
                    .filter(Removal.Target::takesNamespace)
                    .flatMap(target -> Stream.ofNullable(kube.caches()
                            .get(Namespace.class, null, target.site().namespace())))
                    .flatMap(namespace -> Stream.ofNullable(Ref.of(namespace).deletingSince()))
                    .map(since -> since.plus(longestRefusal))
                    .filter(pass.now::isBefore)
                    .toList();
            if (late.size() < removal.targets().size()) {
                return false;
            }
            step = Gate.DELETING_NAMESPACES;
            late.forEach(pass::recheckAt);
            return true;
        }

        /** A removal that only waits, for its grace period or for a slot, costs no request. */
        private boolean mayBegin() {
            List<ClusterFacts> clusters = removal.targets().stream()
                    .filter(target -> !target.ephemeral())
                    .flatMap(target ->
                            kube.caches().in(Cluster.class, target.site().namespace()).stream())
                    .map(ClusterFacts::of)
                    .toList();
            if (pass.now.isBefore(removal.startsAt())) {
                stores.renewCredentials(pass, clusters);
                removal.targets()
                        .forEach(target ->
                                callOff(pass, kube.caches(), target.site().namespace()));
                step = Gate.gracePeriod(removal);
                pass.recheckAt(removal.startsAt());
                return false;
            }
            if (RemovalPlan.progress(
                            pass.tenant(), removal.targets().get(0).site().namespace())
                    .filter(known -> known.extent() == removal.targets().get(0).extent())
                    .isEmpty()) {
                // The request's time names the attempts, so it is stored before the first one.
                save(UnaryOperator.identity());
            }
            needsSlot = !clusters.isEmpty();
            if (needsSlot
                    && !slots.acquire(
                            pass.name(),
                            clusters.stream().anyMatch(cluster -> cluster.gate().shutOut() != null))) {
                step = "waiting for other tenants' final backups";
                return false;
            }
            return true;
        }

        private void perform(Action action) {
            if (action instanceof Action.Commit) {
                save(progress -> progress.committed(Instant.now()));
                removal = new Removal(removal.targets(), removal.waived(), removal.leaving(), true);
            } else {
                actions.perform(pass, action);
            }
        }

        /** Fails if the Tenant has changed since the plan was made, so a call-off that came first wins. */
        private void save(UnaryOperator<TenantStatus.Progress> change) {
            Tenant tenant = Json.as(Json.tree(pass.tenant()), Tenant.class);
            Map<String, TenantStatus.Progress> all = new LinkedHashMap<>();
            Optionals.orEmpty(TenantStatus.of(tenant).removals()).forEach(other -> all.put(other.namespace(), other));
            progress().forEach(own -> all.put(own.namespace(), change.apply(own)));
            tenant.setStatus(TenantStatus.of(tenant).withRemovals(List.copyOf(all.values())));
            pass.continueWith(kube.writer().updateStatus(tenant));
        }

        private List<TenantStatus.Progress> progress() {
            return removal.targets().stream()
                    .map(target -> new TenantStatus.Progress(
                            target.site().namespace(),
                            target.extent(),
                            target.requestedAt().toString(),
                            RemovalPlan.progress(pass.tenant(), target.site().namespace())
                                    .map(TenantStatus.Progress::committedAt)
                                    .orElse(null),
                            Words.message(step)))
                    .toList();
        }

        void report() {
            if (!finished) {
                progress().forEach(pass.report::add);
                blocks.forEach(pass.report::add);
            }
        }
    }
}
