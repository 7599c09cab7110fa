package com.example.tenant.removal.execute;

import com.example.tenant.api.Operation;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import java.util.List;

/** The records of one removal. Each write fails if the Tenant has changed, so an earlier cancellation wins. */
final class OperationRecords {
    private final Kube kube;
    private final ReconcileContext context;
    private List<Operation> records;

    OperationRecords(Kube kube, ReconcileContext context, List<Operation> planned) {
        this.kube = kube;
        this.context = context;
        this.records = planned;
    }

    /** Stores requestedAt before the gate starts, since the names of its attempts derive from it. */
    void begin(String step) {
        boolean stored = records.stream()
                .allMatch(record -> Operations.removing(
                                context.tenant(), record.subject().namespace())
                        .filter(known -> known.requestedAt().equals(record.requestedAt()))
                        .isPresent());
        if (!stored) {
            save(records, step);
        }
    }

    /** Records the point of no return, and returns the removal as the records then describe it. */
    Removal commit(Removal removal, Evidence evidence, String step) {
        List<Operation> frozen = records.stream()
                .map(record -> Operations.committed(
                        record,
                        evidence.clustersOf(Operations.target(context.name(), record)).stream()
                                .map(cluster -> cluster.uid())
                                .toList(),
                        kube.now()))
                .toList();
        save(frozen, step);
        return removal.withTargets(frozen.stream()
                        .map(record -> Operations.target(context.name(), record))
                        .toList())
                .withCommitted(true);
    }

    private void save(List<Operation> changed, String step) {
        Tenant tenant = Json.copy(context.tenant());
        tenant.setStatus(Operations.withRecords(
                TenantStatus.of(tenant),
                changed.stream()
                        .map(record -> Operations.withStep(record, step))
                        .toList()));
        context.continueWith(kube.writer().updateStatus(tenant));
        records = changed;
    }

    /** For the status at the end of the pass. */
    void report(String step) {
        records.forEach(record -> context.report().add(Operations.withStep(record, step)));
    }
}
