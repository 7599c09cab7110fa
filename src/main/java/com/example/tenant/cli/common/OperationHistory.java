package com.example.tenant.cli.common;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One database's operations, oldest first. */
public record OperationHistory(LiveView cluster, List<DatabaseOperation> operations) {
    public static OperationHistory of(LiveView cluster, String tenant, String namespace) {
        return new OperationHistory(cluster, DatabaseOperations.in(cluster, tenant, namespace));
    }

    public Optional<DatabaseOperation> active() {
        return operations.stream()
                .filter(operation -> !operation.phase().ended())
                .findFirst();
    }

    /** The one with which the database came to that archive. */
    public Optional<DatabaseOperation> leadingTo(@Nullable String archive) {
        return operations.stream()
                .filter(operation -> operation.phase() == DatabaseOperation.Phase.SUCCEEDED
                        && Objects.equals(archive, operation.getStatus().to()))
                .findFirst();
    }

    /** The operator repeats no request that is still in the Tenant. A person who gives the command again does mean it. */
    public void allowRepeat(Predicate<DatabaseOperation.Spec> same) {
        ObjectNode patch = Json.object();
        patch.putObject("status").put("withdrawn", true);
        operations.stream()
                .filter(operation -> operation.phase().ended()
                        && !operation.getStatus().withdrawn()
                        && same.test(operation.getSpec()))
                .forEach(operation -> cluster.client()
                        .resource(operation)
                        .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }
}
