package com.example.tenant.cli.common;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Asks the operator to inspect archives now. The operator reads the store, so the user needs no access to it. */
public record InspectionRequest(LiveView cluster, List<TenantArchive> archives, String value) {
    /** After this time, a command that can work without a fresh inspection uses the previous one. */
    private static final Duration WAIT_LIMIT = Duration.ofSeconds(20);

    public static InspectionRequest send(LiveView cluster, List<TenantArchive> archives) {
        ObjectNode patch = Json.object();
        String value = Instant.now().toString();
        MergePatch.annotations(patch).put(MetadataKeys.INSPECT, value);
        archives.forEach(archive ->
                cluster.client().resource(archive).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
        return new InspectionRequest(cluster, archives, value);
    }

    /** Requests an inspection and waits briefly. If none arrives, it warns that the previous one is used. */
    public static void refresh(LiveView cluster, List<TenantArchive> archives, Terminal terminal) {
        List<TenantArchive> inspectable = archives.stream()
                .filter(archive -> archive.getSpec().inspects()
                        && archive.getSpec().mayHaveData()
                        && !LastInspection.of(archive).neverReachable())
                .toList();
        Optional<Boolean> answered =
                ClusterCommand.ifPermitted(() -> Waiting.until(WAIT_LIMIT, send(cluster, inspectable)::answered));
        if (answered.isEmpty()) {
            terminal.note("warning: you may not patch tenantarchives, so the operator's last inspection is used");
        } else if (!answered.get()) {
            terminal.note("warning: the operator has not inspected the store within " + Times.text(WAIT_LIMIT)
                    + ", so the last inspection is used");
        }
    }

    /** Warns if a change of holds has not reached the store. Until it has, it is lost if the TenantArchive is lost. */
    public static void awaitHoldMarks(LiveView cluster, List<TenantArchive> archives, Terminal terminal) {
        refresh(cluster, archives, terminal);
        for (TenantArchive archive : new InspectionRequest(cluster, archives, "")
                .current().stream()
                        .flatMap(held -> Locations.views(held).stream())
                        .toList()) {
            ArchiveSpec spec = archive.getSpec();
            if (spec.objectStore() != null && spec.mayHaveData() && !Holds.areMarked(archive)) {
                LastInspection inspected = LastInspection.of(archive);
                String otherwise =
                        spec.inspects() ? "the operator has not written it to the store yet" : "its inspection is Off";
                String cause = inspected
                        .fault()
                        .or(() -> Optional.ofNullable(inspected.last()).map(Inspection::recordProblem))
                        .orElse(otherwise);
                terminal.note("warning: " + (Locations.of(archive).isEmpty() ? "the store" : Locations.title(archive))
                        + " of " + archive.name() + " does not show this yet: " + cause);
            }
        }
    }

    public List<TenantArchive> current() {
        return archives.stream()
                .flatMap(archive -> cluster.find(TenantArchive.class, archive.name()).stream())
                .toList();
    }

    /** Each other location records the request that it answers, unless a later request has replaced it. */
    public boolean answered() {
        return current().stream()
                .allMatch(archive -> MetadataKeys.annotation(archive, MetadataKeys.INSPECT) == null
                        && (!archive.getSpec().inspects()
                                || Locations.views(archive).stream().skip(1).allMatch(this::isAnsweredAt)));
    }

    private boolean isAnsweredAt(TenantArchive view) {
        Inspection last = LastInspection.of(view).last();
        Instant sent = Instant.parse(value);
        return last != null
                && (value.equals(last.request()) || LastInspection.of(view).at().isAfter(sent.plus(WAIT_LIMIT)));
    }
}
