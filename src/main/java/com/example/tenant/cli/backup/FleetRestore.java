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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Restores every tenant whose databases vanished, a few at a time. Its state is the cluster's, so it can be run again. */
final class FleetRestore {
    private static final String RESTORED = "restored";

    private final LiveView cluster;
    private final Terminal terminal;
    private final boolean fromVault;

    private final Deque<Confirmed> queue = new ArrayDeque<>();
    private final Map<String, RestoreProgress> underWay = new TreeMap<>();
    private final Map<String, String> lastShown = new HashMap<>();
    private final Map<String, String> results = new TreeMap<>();
    private final List<String> missing = new ArrayList<>();

    /** {@code fromStore} is what was shown of the Tenant, if it came from a store. */
    private record Confirmed(RestoreOrder order, Optional<JsonNode> fromStore) {}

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
                    var order = new RestoreOrder(
                            name,
                            null,
                            null,
                            null,
                            null,
                            fromVault,
                            member.missing().keySet());
                    var restore = new TenantRestore(cluster, order);
                    restore.describe().forEach(line -> rows.add(List.of(name, line)));
                    queue.add(new Confirmed(order, restore.fromStore()));
                });
            }
        }
        for (Confirmed next : queue) {
            next.fromStore()
                    .ifPresent(shown ->
                            RestoreCommand.showFromStore(terminal, next.order().tenant(), shown));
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
                attempt(next.order().tenant(), () -> start(next));
            }
            Map.copyOf(underWay).forEach((name, progress) -> attempt(name, () -> follow(name, progress)));
            return results.size() > before;
        };
    }

    /** Plans anew, since hours may have passed. */
    private void start(Confirmed confirmed) {
        var restore = new TenantRestore(cluster, confirmed.order());
        if (restore.fromStore().isPresent() && !restore.fromStore().equals(confirmed.fromStore())) {
            throw new Problem("its Tenant is no longer the one that was shown; run the command again");
        }
        restore.requireRestorable(terminal);
        underWay.put(confirmed.order().tenant(), restore.start());
    }

    private void follow(String name, RestoreProgress progress) {
        Waiting.ProgressUpdate update = progress.poll();
        if (!update.text().equals(lastShown.put(name, update.text()))) {
            terminal.line(update.text().startsWith(name + " ") ? update.text() : name + ": " + update.text());
        }
        if (update.status() != null) {
            end(name, update.status() == 0 ? RESTORED : "failed: " + update.text());
        }
    }

    private void attempt(String name, Runnable step) {
        try {
            step.run();
        } catch (Problem | IllegalArgumentException | KubernetesClientException e) {
            if (e instanceof KubernetesClientException request
                    && (request.getCode() <= 0 || request.getCode() >= 500)) {
                // The API server is away. Going on would fail every tenant, and lose count of those that run.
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
        queue.forEach(next -> all.put(next.order().tenant(), "not begun"));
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
                                        : " Run the command again once the causes are mended."));
    }
}
