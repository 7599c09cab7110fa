package com.example.tenant.cli.common;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks the operator to inspect archives now. The operator reads the store, so the user needs no access to it. */
public record InspectionRequest(LiveView cluster, List<String> archives) {
    /** After this time, a command that can work without a fresh inspection uses the previous one. */
    private static final Duration WAIT_LIMIT = Duration.ofSeconds(20);

    public static InspectionRequest send(LiveView cluster, List<TenantArchive> archives) {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch).put(MetadataKeys.INSPECT, Instant.now().toString());
        archives.forEach(archive ->
                cluster.client().resource(archive).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
        return new InspectionRequest(
                cluster, archives.stream().map(archive -> archive.name()).toList());
    }

    /** Requests an inspection and waits briefly. If none arrives, it warns that the previous one is used. */
    public static void refresh(LiveView cluster, List<TenantArchive> archives, Terminal terminal) {
        try {
            InspectionRequest request = send(
                    cluster,
                    archives.stream()
                            .filter(archive -> archive.getSpec().inspects()
                                    && archive.getSpec().mayHaveData()
                                    && !LastInspection.of(archive).neverReachable())
                            .toList());
            if (!Waiting.until(WAIT_LIMIT, request::answered)) {
                terminal.note("warning: the operator has not inspected the store within " + Times.text(WAIT_LIMIT)
                        + ", so the last inspection is used");
            }
        } catch (KubernetesClientException e) {
            if (!Clients.isForbidden(e)) {
                throw e;
            }
            terminal.note("warning: you may not patch tenantarchives, so the operator's last inspection is used");
        }
    }

    /** Warns if a change of holds has not reached the store. Until it has, it is lost if the TenantArchive is lost. */
    public static void awaitHoldMarks(LiveView cluster, List<TenantArchive> archives, Terminal terminal) {
        refresh(cluster, archives, terminal);
        new InspectionRequest(
                        cluster,
                        archives.stream().map(archive -> archive.name()).toList())
                .current().stream()
                        .filter(archive -> archive.getSpec().objectStore() != null
                                && archive.getSpec().mayHaveData()
                                && !Holds.areMarked(archive))
                        .forEach(archive -> terminal.note("warning: the store of "
                                + archive.name() + " does not show this yet: "
                                + LastInspection.of(archive)
                                        .fault()
                                        .or(() -> Optional.ofNullable(LastInspection.of(archive)
                                                        .last())
                                                .map(Inspection::recordProblem))
                                        .orElse(
                                                archive.getSpec().inspects()
                                                        ? "the operator has not written it to the store yet"
                                                        : "its inspection is Off")));
    }

    public List<TenantArchive> current() {
        return archives.stream()
                .flatMap(name -> Stream.ofNullable(cluster.get(TenantArchive.class, null, name)))
                .toList();
    }

    public boolean answered() {
        return current().stream().allMatch(archive -> MetadataKeys.annotation(archive, MetadataKeys.INSPECT) == null);
    }
}
