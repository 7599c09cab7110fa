package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Restores every tenant whose databases vanished, a few at a time. Its state is the cluster's, so it can be run again. */
final class FleetRestore {
    private static final String RESTORED = "restored";

    /** The HTTP statuses that are about one tenant's request. */
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 409, 422);

    private final LiveView cluster;
    private final Terminal terminal;
    private final boolean fromVault;

    private final Deque<Confirmed> queue = new ArrayDeque<>();
    private final Map<String, RestoreProgress> underWay = new TreeMap<>();
    private final Map<String, String> lastShown = new HashMap<>();
    private final Map<String, String> results = new TreeMap<>();
    private final List<String> missing = new ArrayList<>();

    /** {@code fromStore} is what was shown of the Tenant, if it came from a store. */
    private record Confirmed(FleetMember member, Optional<JsonNode> fromStore) {}

    FleetRestore(LiveView cluster, Terminal terminal, boolean fromVault) {
        this.cluster = cluster;
        this.terminal = terminal;
        this.fromVault = fromVault;
    }

    /** Returns the exit status. */
    int run(LabelSelector selector, int atOnce, Confirmation confirmation, Waiting waiting) {
        List<FleetMember> members = members(selector);
        if (members.isEmpty() && results.isEmpty()) {
            throw new Problem(
                    "no tenant or archive matches; kubectl tenant archive discover finds the archives in a store");
        }
        plan(members);
        if (!queue.isEmpty()) {
            confirmation.ask(
                    terminal,
                    "restore",
                    "Tenants to restore: " + queue.size() + ", at most " + atOnce
                            + " at a time. No running database is touched.");
        }
        int total = queue.size() + results.size();
        try {
            // The timeout begins anew whenever a tenant has ended.
            while (!queue.isEmpty() || !underWay.isEmpty()) {
                waiting.await(terminal, results.size() + " of " + total + " done", oneMoreHasEnded(atOnce));
            }
        } finally {
            summarize();
        }
        return missing.isEmpty() && results.values().stream().allMatch(RESTORED::equals) ? 0 : Terminal.FAILURE;
    }

    /** A tenant whose objects cannot be read fails alone. Those that an earlier run began come first, since they run already. */
    private List<FleetMember> members(LabelSelector selector) {
        Map<String, Tenant> tenants = cluster.client().resources(Tenant.class).list().getItems().stream()
                .collect(Collectors.toMap(Tenant::name, tenant -> tenant));
        Map<String, List<TenantArchive>> archives =
                cluster.client().resources(TenantArchive.class).list().getItems().stream()
                        .collect(Collectors.groupingBy(FleetRestore::tenantOf));
        List<FleetMember> members = new ArrayList<>();
        for (String name : new TreeSet<>(Stream.concat(tenants.keySet().stream(), archives.keySet().stream())
                .toList())) {
            List<TenantArchive> own = archives.getOrDefault(name, List.of());
            attempt(name, () -> {
                Stream.concat(Stream.ofNullable(tenants.get(name)), own.stream())
                        .forEach(object -> Unreadable.require(object, false));
                FleetMember.of(cluster, tenants.get(name), own, selector).ifPresent(members::add);
            });
        }
        members.sort(Comparator.comparing(member -> !member.begun()));
        return members;
    }

    private static String tenantOf(TenantArchive archive) {
        return archive.getSpec() == null
                ? requireNonNullElse(MetadataKeys.owner(archive), archive.name())
                : archive.tenant();
    }

    private void plan(List<FleetMember> members) {
        List<List<String>> rows = new ArrayList<>();
        for (FleetMember member : members) {
            String name = member.name();
            member.missing().forEach((environment, cause) -> {
                rows.add(List.of(name, environment + " is missing"));
                missing.add(name + "/" + environment + ": " + cause);
            });
            if (!member.lost().isEmpty()) {
                attempt(name, () -> {
                    TenantRestore restore = restoreOf(member);
                    restore.describe().forEach(line -> rows.add(List.of(name, line)));
                    queue.add(new Confirmed(member, restore.fromStore()));
                });
            }
        }
        for (Confirmed next : queue) {
            next.fromStore()
                    .ifPresent(shown ->
                            RestoreCommand.showFromStore(terminal, next.member().name(), shown));
        }
        if (!rows.isEmpty()) {
            terminal.table(List.of("TENANT", "PLAN"), rows.stream());
        }
        List<String> deleted = members.stream()
                .filter(FleetMember::deleted)
                .map(FleetMember::name)
                .toList();
        if (!deleted.isEmpty()) {
            terminal.line("Left out, because they were deleted: " + String.join(", ", deleted)
                    + ". kubectl tenant restore NAME brings one back.");
        }
    }

    private BooleanSupplier oneMoreHasEnded(int atOnce) {
        int before = results.size();
        return () -> {
            while (underWay.size() < atOnce && !queue.isEmpty()) {
                Confirmed next = queue.remove();
                attempt(next.member().name(), () -> start(next));
            }
            Map.copyOf(underWay).forEach((name, progress) -> attempt(name, () -> follow(name, progress)));
            return results.size() > before;
        };
    }

    private TenantRestore restoreOf(FleetMember member) {
        var restore =
                new TenantRestore(cluster, new RestoreOrder(member.name(), null, null, null, null, fromVault, member));
        if (!member.lost().stream().allMatch(restore::restores)) {
            throw new Problem(
                    "its recorded spec does not match its archives; apply its Tenant, and run the command again");
        }
        return restore;
    }

    /** Looks at the tenant anew, since hours may have passed. */
    private void start(Confirmed confirmed) {
        String name = confirmed.member().name();
        String uid = confirmed.member().uid();
        FleetMember member = FleetMember.of(
                        cluster,
                        cluster.get(Tenant.class, name),
                        cluster.of(TenantArchive.class, name),
                        new LabelSelector())
                .filter(now -> !now.deleted() && (uid == null || uid.equals(now.uid())))
                .orElseThrow(() -> new Problem("it was deleted meanwhile, and is not restored"));
        if (!confirmed.member().missing().keySet().containsAll(member.missing().keySet())) {
            throw new Problem("its Tenant or its archives have changed; run the command again");
        }
        if (member.lost().isEmpty()) {
            end(name, RESTORED);
            return;
        }
        TenantRestore restore = restoreOf(member);
        if (restore.fromStore().isPresent() && !restore.fromStore().equals(confirmed.fromStore())) {
            throw new Problem("its Tenant is no longer the one that was shown; run the command again");
        }
        restore.requireRestorable(terminal);
        underWay.put(name, restore.start());
    }

    private void follow(String name, RestoreProgress progress) {
        Waiting.ProgressUpdate update = progress.poll();
        if (!update.text().equals(lastShown.put(name, update.text()))) {
            terminal.line(update.text().startsWith(name) ? update.text() : name + ": " + update.text());
        }
        Optional<String> result = update.status() == null
                ? progress.obstacle().map(cause -> "waits: " + cause)
                : Optional.of(update.status() == 0 ? RESTORED : "failed: " + update.text());
        // A tenant keeps its place while any of its databases is being restored.
        result.filter(any -> !progress.isBusy()).ifPresent(text -> end(name, text));
    }

    private void attempt(String name, Runnable step) {
        try {
            step.run();
        } catch (Problem | IllegalArgumentException | KubernetesClientException e) {
            if (e instanceof KubernetesClientException request && !REFUSALS.contains(request.getCode())) {
                // The API server is away or throttles. Going on would fail every tenant, and lose count of those that
                // run.
                throw e;
            }
            terminal.line(name + ": " + Messages.cause(e));
            end(name, "failed: " + Messages.cause(e));
        }
    }

    private void end(String name, String result) {
        underWay.remove(name);
        results.put(name, result);
    }

    private void summarize() {
        Map<String, String> all = new TreeMap<>(results);
        underWay.keySet().forEach(name -> all.put(name, "goes on in the cluster"));
        queue.forEach(next -> all.put(next.member().name(), "not begun"));
        terminal.section(
                List.of("TENANT", "RESULT"), all.entrySet().stream().map(row -> List.of(row.getKey(), row.getValue())));
        missing.forEach(line -> terminal.line("missing: " + line));
        long restored = all.values().stream().filter(RESTORED::equals).count();
        terminal.line(
                all.isEmpty() && missing.isEmpty()
                        ? "Nothing to restore: no database is missing."
                        : "Restored " + restored + " of " + all.size() + " tenants."
                                + (missing.isEmpty()
                                        ? ""
                                        : " Databases with nothing to restore from: " + missing.size() + ".")
                                + (restored == all.size() && missing.isEmpty()
                                        ? ""
                                        : " Run the command again once the causes are fixed."));
    }
}
