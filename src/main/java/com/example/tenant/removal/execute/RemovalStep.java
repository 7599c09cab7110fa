package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Operation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.StoreAccess;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.RetainedAnnotation;
import com.example.tenant.removal.gate.Action;
import com.example.tenant.removal.gate.Block;
import com.example.tenant.removal.gate.Decision;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.removal.gate.Gate;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.PodDiagnostics;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.FairLimiter;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a Tenant's removals through the gate: read the evidence, decide, act, and repeat until it has to wait. */
public final class RemovalStep {
    private static final int MAX_ROUNDS = 12;
    /** Watches report most changes, but not those of pods, and not the passing of time. */
    private static final Duration BUSY_POLL = Duration.ofSeconds(2);

    private static final Duration IDLE_POLL = Duration.ofSeconds(5);

    private final Kube kube;
    private final Gate gate;
    private final GateActions actions;
    private final FairLimiter slots;
    private final StoreAccess stores;
    private final PodDiagnostics diagnostics;
    private final Duration faultTimeout;
    /** Since when each removal's reads or writes have been failing: by tenant, then by its first namespace. */
    private final Map<String, Map<String, Instant>> faults = new ConcurrentHashMap<>();

    public RemovalStep(
            Kube kube,
            Installation.GateTimeouts timeouts,
            GateActions actions,
            FairLimiter slots,
            StoreAccess stores,
            PodDiagnostics diagnostics) {
        this.diagnostics = diagnostics;
        this.kube = kube;
        this.gate = new Gate(timeouts);
        this.actions = actions;
        this.slots = slots;
        this.stores = stores;
        this.faultTimeout = timeouts.queue();
    }

    /** {@code reserve} is false if other work is running in these namespaces. They then wait for the next pass. */
    public void run(ReconcileContext context, RemovalPlan plan, Predicate<List<String>> reserve) {
        boolean needsSlot = false;
        Map<String, Instant> earlier = requireNonNullElse(faults.remove(context.name()), Map.of());
        for (Removal removal : plan.removals()) {
            String key = removal.targets().get(0).namespace();
            var records = new OperationRecords(kube, context, plan.recordsOf(removal));
            var run = new Run(context, removal, records, earlier.getOrDefault(key, context.now()));
            if (!reserve.test(
                    removal.targets().stream().map(target -> target.namespace()).toList())) {
                run.defer(earlier.containsKey(key));
            } else if (!context.attempt(run::advance, run::failed)) {
                run.faulty = true;
            }
            if (run.faulty) {
                faults.computeIfAbsent(context.name(), tenant -> new HashMap<>())
                        .put(key, run.faultSince);
            }
            run.report();
            needsSlot |= run.needsSlot;
        }
        if (!needsSlot) {
            slots.release(context.name());
        }
        plan.retained().stream()
                .filter(target -> reserve.test(List.of(target.namespace())))
                .forEach(target -> context.attempt(
                        ConditionType.NAMESPACE, target.namespace(), () -> stopManaging(context, target)));
    }

    /** Undoes the gate's work in a namespace whose database is to stay after all. */
    public void callOff(ReconcileContext context, View view, String namespace) {
        for (Cluster cluster : LiveView.ifInstalled(() -> view.in(Cluster.class, namespace))) {
            ClusterFacts facts = ClusterFacts.of(cluster);
            List<Action> undo = Gate.callOff(
                    facts,
                    Lineage.archiveOf(view.of(TenantArchive.class, context.name()), facts)
                            .orElse(null));
            if (view == kube.live()) {
                undo.forEach(action -> actions.perform(context, action));
            } else if (!undo.isEmpty()) {
                // The cache may still show a Cluster that the gate has just deleted; its seal must stay.
                callOff(context, kube.live(), namespace);
            }
        }
    }

    private void stopManaging(ReconcileContext context, Removal.Target target) {
        String name = target.namespace();
        callOff(context, kube.live(), name);
        Namespace namespace = kube.live().get(Namespace.class, name);
        if (namespace != null && RetainedAnnotation.extentOf(namespace) != target.extent()) {
            kube.applier().prune(name, any -> true, List.of(), List.of(TenantDatabase.class));
            kube.writer().annotate(namespace, MetadataKeys.RETAINED, RetainedAnnotation.valueFor(target.extent()));
            // The next pass takes the namespace and its rules out of the status.
            context.recheckIn(Duration.ZERO);
            kube.inform(
                    context.tenant(),
                    Reason.RETAINED,
                    name + ": the operator no longer manages the "
                            + (target.removesNamespace() ? "namespace" : "database")
                            + ", and nothing was deleted");
        }
    }

    /** One removal, in one pass. */
    private final class Run {
        private final ReconcileContext context;
        private final OperationRecords records;
        private Removal removal;
        private String step = "starting";
        private List<Block> blocks = List.of();
        private boolean needsSlot;
        private boolean finished;
        private boolean faulty;
        private final Instant faultSince;

        Run(ReconcileContext context, Removal removal, OperationRecords records, Instant faultSince) {
            this.records = records;
            this.faultSince = faultSince;
            this.context = context;
            this.removal = removal;
        }

        /** Keeps the removal's status and, since clients may be shut out, its slot and its fault's start time. */
        void defer(boolean wasFaulty) {
            step = Operations.removing(
                            context.tenant(), removal.targets().get(0).namespace())
                    .map(Operation::step)
                    .orElse("waiting for other work on the environment to end");
            context.report().carryOverBlockers(TenantStatus.of(context.tenant()));
            faulty = wasFaulty;
            needsSlot = true;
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
                    stores.renewCredentials(context, clusters);
                }
                faulty = !evidence.readFailures().isEmpty();

                Decision decision = gate.decide(removal, evidence, faultSince, kube.now());
                step = decision.step();
                blocks = decision.blocks().stream()
                        .map(block -> clusters.stream()
                                .filter(cluster -> block.concerns(cluster.ref()))
                                .findFirst()
                                .map(cluster ->
                                        block.withCause(diagnostics.withStoreCause(context, cluster, block.cause())))
                                .orElse(block))
                        .toList();
                needsSlot = decision.state() == Decision.State.BACKING_UP;
                finished = decision.state() == Decision.State.FINISHED;
                decision.actions().forEach(action -> perform(action, evidence));
                if (decision.waitsAfterwards()) {
                    context.recheckIn(
                            finished ? Duration.ZERO : decision.state() == Decision.State.IDLE ? IDLE_POLL : BUSY_POLL);
                    return;
                }
            }
            context.recheckIn(BUSY_POLL);
        }

        private Evidence evidence() {
            return LiveEvidence.read(
                    kube.live(),
                    removal,
                    address -> kube.caches().where(TenantArchive.class, StoreAddress.class, address));
        }

        void failed(Problem problem) {
            Block fault = Block.ofFailedStep(problem);
            blocks = List.of(fault);
            if (context.now().isAfter(faultSince.plus(faultTimeout))) {
                context.attempt(
                        ConditionType.DATABASE,
                        removal.targets().get(0).namespace(),
                        () -> gate.letClientsInAfterFault(removal, evidence(), fault, kube.now())
                                .forEach(action -> actions.perform(context, action)));
            }
        }

        /** Whether all its namespaces are terminating and none is overdue. Each one's deletion triggers a pass. */
        private boolean onlyNamespacesRemain() {
            List<Instant> late = removal.targets().stream()
                    .filter(Removal.Target::removesNamespace)
                    .flatMap(target -> kube.caches().find(Namespace.class, target.namespace()).stream())
                    .flatMap(namespace ->
                            Stream.ofNullable(ObjectRef.of(namespace).deletingSince()))
                    .map(since -> since.plus(faultTimeout))
                    .filter(context.now()::isBefore)
                    .toList();
            if (late.size() < removal.targets().size()) {
                return false;
            }
            step = Gate.DELETING_NAMESPACES;
            late.forEach(context::recheckAt);
            return true;
        }

        /** A removal that only waits, for its grace period or for a slot, causes no API request. */
        private boolean mayBegin() {
            List<ClusterFacts> clusters = removal.targets().stream()
                    .filter(target -> !target.ephemeral())
                    .flatMap(target ->
                            CopyClusters.withoutCopies(kube.caches().in(Cluster.class, target.namespace())).stream())
                    .map(ClusterFacts::of)
                    .toList();
            if (context.now().isBefore(removal.startsAt())) {
                stores.renewCredentials(context, clusters);
                removal.targets().forEach(target -> callOff(context, kube.caches(), target.namespace()));
                step = Gate.gracePeriod(removal);
                context.recheckAt(removal.startsAt());
                return false;
            }
            records.begin(step);
            needsSlot = !clusters.isEmpty();
            if (needsSlot
                    && !slots.acquire(
                            context.name(),
                            clusters.stream().anyMatch(cluster -> cluster.gate().shutOut() != null))) {
                step = "waiting for other tenants' final backups";
                return false;
            }
            return true;
        }

        private void perform(Action action, Evidence evidence) {
            if (action instanceof Action.Commit) {
                removal = records.commit(removal, evidence, step);
            } else {
                actions.perform(context, action);
            }
        }

        void report() {
            if (finished) {
                context.requireStatus();
            } else {
                records.report(step);
                blocks.forEach(block -> context.report().add(block.toBlocker()));
            }
        }
    }
}
