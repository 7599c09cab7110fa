package com.example.tenant.cli.removal;

import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check-delete",
        description =
                "Inspects the stores and checks whether the tenant could be deleted safely. Removes nothing. Exits with 0 if every database has a valid backup and nothing blocks the deletion, with 1 if not, and with 2 for an error.")
public final class CheckDeleteCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        DeletionPreview preview = DeletionPreview.of(cluster, TenantLookup.tenant(cluster, name), terminal);
        output.print(terminal, preview, () -> preview.print(terminal));
        return preview.safe() ? 0 : Terminal.FAILURE;
    }
}
