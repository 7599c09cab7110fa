package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.deletion.BackupVerdict;
import com.example.tenant.deletion.Block;
import com.example.tenant.deletion.Candidate;
import com.example.tenant.deletion.Decision;
import com.example.tenant.deletion.Evidence;
import com.example.tenant.deletion.Gate;
import com.example.tenant.deletion.Impacts;
import com.example.tenant.deletion.Removal;
import com.example.tenant.deletion.RemovalPlan;
import com.example.tenant.deletion.Survey;
import com.example.tenant.kube.LiveEvidence;
import com.example.tenant.kube.LiveView;
import com.example.tenant.kube.Meanwhile;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Json;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Ref;
import com.example.tenant.model.StoreAddress;
import com.example.tenant.model.Times;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What deleting a Tenant would come to, by the gate's own code. It changes nothing. */
record DeletionPreview(
        String tenant, boolean safe, List<Verdict> databases, List<String> retained, List<String> blocks, String next) {

    record Verdict(
            String namespace,
            boolean counts,
            @Nullable String backup,
            @Nullable String stoppedAt,
            @Nullable String whyNot,
            String mode,
            TenantStatus.Impact onDeletion) {}

    static RemovalPlan plan(LiveView cluster, Tenant tenant, List<Namespace> namespaces, Instant now) {
        Tenant deleted = Json.as(Json.tree(tenant), Tenant.class);
        deleted.getMetadata().setDeletionTimestamp(Times.stamp(now));
        List<EnvironmentSettings> environments = EnvironmentSettings.of(tenant);
        return RemovalPlan.of(
                deleted,
                namespaces.stream()
                        .map(namespace -> {
                            EnvironmentSettings environment = environments.stream()
                                    .filter(candidate -> candidate
                                            .site()
                                            .namespace()
                                            .equals(namespace.getMetadata().getName()))
                                    .findFirst()
                                    .orElse(null);
                            return new RemovalPlan.Owned(
                                    namespace,
                                    environment,
                                    environment == null || !environment.hasDatabase()
                                            ? null
                                            : cluster.get(PostgresClass.class, null, environment.className()),
                                    false,
                                    RemovalPlan.Replacement.NONE);
                        })
                        .toList(),
                now);
    }

    static DeletionPreview of(LiveView live, Tenant tenant) {
        LiveView cluster = live.atAGlance();
        Instant now = Instant.now();
        LiveEvidence.EveryonesArchives everyones = everyonesArchives(cluster);
        RemovalPlan plan = plan(
                cluster,
                tenant,
                cluster.of(Namespace.class, tenant.getMetadata().getName()),
                now);
        var gate = new Gate(Installation.from(Map.of()).patience());
        List<Verdict> databases = new ArrayList<>();
        List<String> blocks = new ArrayList<>();
        List<String> next = new ArrayList<>();
        for (Removal removal : plan.removals()) {
            Evidence evidence = LiveEvidence.read(cluster, removal, everyones);
            if (!evidence.unknown().isEmpty()) {
                throw new Problem("EvidenceUnavailable", evidence.unknown().get(0));
            }
            var verdict = BackupVerdict.of(removal, evidence, now);
            new Survey(removal, evidence, verdict)
                    .candidates()
                    .forEach(database -> databases.add(judge(database, verdict)));
            // A grace period would hide what comes after it.
            Decision decision = gate.decide(withoutGrace(removal), evidence, now);
            decision.blocks().stream().filter(Block::needsAttention).forEach(block -> blocks.add(block.message()));
            next.add((now.isBefore(removal.startsAt()) ? Gate.gracePeriod(removal) + ", then " : "") + decision.step());
        }
        return new DeletionPreview(
                tenant.getMetadata().getName(),
                blocks.isEmpty() && databases.stream().allMatch(Verdict::counts),
                databases,
                plan.retained().stream()
                        .map(target -> target.site().namespace())
                        .toList(),
                blocks,
                next.isEmpty() ? "letting go of the Tenant" : String.join("; ", next));
    }

    /** There can be thousands, so only their addresses are listed, and that while the rest is read. */
    private static LiveEvidence.EveryonesArchives everyonesArchives(LiveView cluster) {
        Supplier<List<List<@Nullable String>>> rows =
                Meanwhile.read(() -> cluster.tables().columns(TenantArchive.class, "Name", "Endpoint", "Namespace"));
        return address -> rows.get().stream()
                .filter(row -> address.test(new StoreAddress(row.get(1), requireNonNull(row.get(2)))))
                .flatMap(row -> Stream.ofNullable(cluster.get(TenantArchive.class, null, requireNonNull(row.get(0)))))
                .toList();
    }

    private static Removal withoutGrace(Removal removal) {
        return new Removal(
                removal.targets().stream()
                        .map(target -> new Removal.Target(
                                target.site(),
                                target.extent(),
                                target.clusterName(),
                                target.ephemeral(),
                                target.hasSuccessor(),
                                target.rules().withGrace(Duration.ZERO),
                                target.requestedAt()))
                        .toList(),
                removal.waived(),
                removal.leaving(),
                removal.committed());
    }

    private static Verdict judge(Candidate database, BackupVerdict verdict) {
        Ref cluster = database.cluster().ref();
        Holdings holdings = database.place().holdings();
        Optional<BackupFacts> best = verdict.best(database);
        String whyNot = best.isPresent()
                ? null
                : holdings.backupsOf(cluster.name()).stream()
                        .max(BackupFacts.OLDEST_FIRST)
                        .map(newest -> "the newest is " + newest.ref().name() + ", and "
                                + verdict.objection(database, newest).orElse(""))
                        .orElse(
                                database.neverStarted()
                                        ? "the database never started, so it needs none"
                                        : "there is no Backup");
        return new Verdict(
                database.target().site().namespace(),
                best.isPresent(),
                best.map(backup -> backup.ref().name()).orElse(null),
                best.map(backup -> Times.stamp(backup.endedAt())).orElse(null),
                whyNot,
                Json.as(database.target().rules().mode(), String.class),
                Impacts.of(holdings, cluster.name(), database.archive()));
    }

    void print(Terminal terminal) {
        for (Verdict database : databases) {
            terminal.line(database.namespace() + " (deletion.backup: " + database.mode() + ")");
            terminal.line(
                    database.counts()
                            ? "  backup:  " + database.backup() + " counts; it ended "
                                    + Terminal.age(database.stoppedAt())
                            : "  backup:  none counts: " + database.whyNot());
            terminal.line(
                    "  removes: " + String.join(", ", database.onDeletion().removes()));
            terminal.line(
                    "  keeps:   " + String.join(", ", database.onDeletion().keeps()));
        }
        retained.forEach(namespace -> terminal.line(namespace + " stays (deletion.policy: Retain)"));
        blocks.forEach(block -> terminal.line("Blocked: " + block));
        terminal.line("Next step of a deletion: " + next);
    }
}
