package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument that names a Tenant, or one namespace for a user who has permissions only there. */
final class TenantOrNamespace {
    static final String NAMESPACE = "The namespace. This needs no permissions outside it.";

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The Tenant.")
    private @Nullable String tenant;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "In place of a Tenant's name. " + NAMESPACE)
    private @Nullable String namespace;

    void requireOne() {
        if ((tenant == null) == (namespace == null)) {
            throw new Problem("give either a Tenant's NAME or -n NAMESPACE; see --help");
        }
    }

    /** Null if a Tenant was named. */
    @Nullable
    String namespace() {
        return namespace;
    }

    String tenant() {
        return requireNonNull(tenant);
    }
}
