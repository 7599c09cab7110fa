package com.example.tenant.cli.removal;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Remover;
import com.example.tenant.status.StatusReport;
import com.example.tenant.util.Optionals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description =
                "Shows what deleting a tenant does, asks, deletes it and follows its steps. Exits with 1 if the deletion is called off.")
public final class DeleteCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        Tenant tenant = TenantLookup.tenant(cluster, name);
        DeletionOutcome outcome = DeletionOutcome.expectedFor(cluster, tenant);
        if (!tenant.isMarkedForDeletion()) {
            terminal.line("Namespaces: "
                    + String.join(
                            ", ", Optionals.orEmpty(TenantStatus.of(tenant).namespaces())));
            DeletionPreview.of(cluster, tenant, terminal).print(terminal);
            confirmation.ask(terminal, name);
            Remover.requestDeletion(cluster.client(), tenant);
        }
        return waiting.followIfWanted(terminal, () -> {
            Tenant now = cluster.get(Tenant.class, name);
            if (now == null || !now.uid().equals(tenant.uid())) {
                return outcome.poll(cluster);
            }
            return TenantStatus.of(now)
                    .condition(StatusReport.DELETION_BLOCKED)
                    .map(blocked -> Waiting.pending((blocked.hasStatusTrue() ? "waiting: " : "") + blocked.message()))
                    .orElse(Waiting.FOR_OPERATOR);
        });
    }
}
