package com.example.tenant.cli.removal;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.ParallelReads;
import com.example.tenant.removal.execute.LiveEvidence;
import com.example.tenant.removal.gate.BackupVerdict;
import com.example.tenant.removal.gate.Block;
import com.example.tenant.removal.gate.DatabaseEvidence;
import com.example.tenant.removal.gate.Decision;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.removal.gate.Gate;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.gate.RemovalImpact;
import com.example.tenant.removal.gate.RemovalScope;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What deleting a Tenant would do, as decided by the gate's own code. Its only write is an inspection request. */
record DeletionPreview(
        String tenant,
        boolean safe,
        List<Verdict> databases,
        List<String> retained,
        List<String> blocks,
        String next,
        List<DeletionAftermath> afterwards) {

    record Verdict(
            String namespace,
            boolean counts,
            @Nullable String backup,
            @Nullable String stoppedAt,
            @Nullable String whyNot,
            String mode,
            TenantStatus.Impact onDeletion,
            String store,
            @Nullable String restorable,
            String backupsStay) {}

    static RemovalPlan plan(LiveView cluster, Tenant tenant, List<Namespace> namespaces, Instant now) {
        Tenant deleted = Json.copy(tenant);
        deleted.getMetadata().setDeletionTimestamp(Times.stamp(now));
        List<EnvironmentSettings> environments = EnvironmentSettings.of(tenant);
        List<RemovalPlan.OwnedNamespace> owned = new ArrayList<>();
        for (Namespace namespace : namespaces) {
            String name = namespace.getMetadata().getName();
            EnvironmentSettings environment =
                    EnvironmentSettings.find(environments, name).orElse(null);
            PostgresClass postgresClass = environment == null || !environment.hasDatabase()
                    ? null
                    : cluster.get(PostgresClass.class, environment.className());
            owned.add(new RemovalPlan.OwnedNamespace(namespace, environment, postgresClass, false, false));
        }
        return RemovalPlan.of(deleted, owned, now);
    }

    static DeletionPreview of(LiveView live, Tenant tenant, Terminal terminal) {
        LiveView cluster = live.allowingStale(TenantArchive.class);
        Instant now = Instant.now();
        LiveEvidence.EveryonesArchives everyones = archivesOfAllTenants(cluster);
        RemovalPlan plan = plan(cluster, tenant, cluster.of(Namespace.class, tenant.name()), now);
        InspectionRequest.refresh(
                live,
                cluster.of(TenantArchive.class, tenant.name()).stream()
                        .filter(archive -> archive.getSpec().lostAt() == null
                                && archive.seal() == null
                                && plan.removesFrom(archive.getSpec().namespace()))
                        .toList(),
                terminal);
        var gate = Gate.forPreview(Installation.from(Map.of()).timeouts());
        List<Verdict> databases = new ArrayList<>();
        List<String> blocks = new ArrayList<>();
        List<String> next = new ArrayList<>();
        List<DeletionAftermath> afterwards = new ArrayList<>();
        for (Removal removal : plan.removals()) {
            Evidence evidence = LiveEvidence.read(cluster, removal, everyones);
            if (!evidence.readFailures().isEmpty()) {
                throw new Problem(evidence.readFailures().get(0));
            }
            var verdict = BackupVerdict.of(removal, evidence, now);
            new RemovalScope(removal, evidence, verdict)
                    .candidates()
                    .forEach(database -> databases.add(judge(database, verdict, now)));
            afterwards.addAll(ParallelReads.readEach(
                            removal.targets(),
                            target -> DeletionAftermath.of(
                                    cluster, target, evidence.at(target).inventory(), evidence.archives()))
                    .get());
            // Ignore the grace period, which would hide the steps and blocks that follow it.
            Decision decision = gate.decide(withoutGrace(removal), evidence, now);
            decision.blocks().stream().filter(Block::needsAttention).forEach(block -> blocks.add(block.message()));
            next.add((now.isBefore(removal.startsAt()) ? Gate.gracePeriod(removal) + ", then " : "") + decision.step());
        }
        return new DeletionPreview(
                tenant.name(),
                blocks.isEmpty() && databases.stream().allMatch(Verdict::counts),
                databases,
                plan.retained().stream().map(target -> target.namespace()).toList(),
                blocks,
                next.isEmpty() ? "removing the Tenant's finalizer" : String.join("; ", next),
                afterwards);
    }

    /** There can be thousands of archives, so this lists only their store addresses, in parallel with other reads. */
    private static LiveEvidence.EveryonesArchives archivesOfAllTenants(LiveView cluster) {
        Supplier<List<List<@Nullable String>>> rows = ParallelReads.read(
                () -> cluster.tables().columns(TenantArchive.class, "", List.of("Name", "Endpoint", "Namespace")));
        return address -> rows.get().stream()
                .filter(row -> address.test(new StoreAddress(row.get(1), requireNonNull(row.get(2)))))
                .flatMap(row -> cluster.find(TenantArchive.class, requireNonNull(row.get(0))).stream())
                .toList();
    }

    private static Removal withoutGrace(Removal removal) {
        return removal.withTargets(removal.targets().stream()
                .map(target -> target.withRules(target.rules().withGracePeriod(Duration.ZERO)))
                .toList());
    }

    private static Verdict judge(DatabaseEvidence database, BackupVerdict verdict, Instant now) {
        ObjectRef cluster = database.cluster().ref();
        NamespaceInventory inventory = database.namespaceEvidence().inventory();
        TenantArchive archive = database.archive();
        DeletionRules rules = database.target().rules();
        Optional<BackupFacts> best = verdict.newestValid(database);
        String whyNot = best.isPresent()
                ? null
                : inventory.backupsOf(cluster.name()).stream()
                        .max(BackupFacts.OLDEST_FIRST)
                        .map(newest -> "the newest is " + newest.name() + ", and "
                                + verdict.objection(database, newest).orElse(""))
                        .orElse(
                                database.neverStarted()
                                        ? "the database never started, so it needs none"
                                        : "there is no Backup");
        return new Verdict(
                database.target().namespace(),
                best.isPresent(),
                best.map(backup -> backup.name()).orElse(null),
                best.map(backup -> Times.stamp(backup.endedAt())).orElse(null),
                whyNot,
                Json.word(rules.mode()),
                RemovalImpact.of(inventory, cluster.name(), archive, rules.volumes()),
                Cells.inspection(archive),
                archive.getSpec().inspects() ? LastInspection.of(archive).restorable() : null,
                ArchiveDescription.retentionIfRemoved(rules, archive.getSpec(), now));
    }

    void print(Terminal terminal) {
        for (Verdict database : databases) {
            terminal.line(database.namespace() + " (deletion.backup: " + database.mode() + ")");
            terminal.line(
                    database.counts()
                            ? "  backup:  " + database.backup() + " is valid; it ended "
                                    + Cells.age(database.stoppedAt())
                            : "  backup:  none is valid: " + database.whyNot());
            terminal.line("  store:   " + database.store()
                    + (database.restorable() == null ? "" : "; restorable: " + database.restorable()));
            terminal.line(
                    "  removes: " + String.join(", ", database.onDeletion().removes()));
            terminal.line(
                    "  keeps:   " + String.join(", ", database.onDeletion().keeps()));
            terminal.line("  backups stay " + database.backupsStay());
        }
        afterwards.forEach(namespace -> namespace.print(terminal));
        retained.forEach(namespace -> terminal.line(namespace + " stays (deletion.policy: Retain)"));
        blocks.forEach(block -> terminal.line("Blocked: " + block));
        terminal.line("Next step of a deletion: " + next);
    }
}
