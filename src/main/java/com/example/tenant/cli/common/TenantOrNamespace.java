package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument that names a Tenant, or one namespace for a user who has permissions only there. */
public final class TenantOrNamespace {
    public static final String NAMESPACE = "The namespace. This needs no permissions outside it.";

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The Tenant.")
    private @Nullable String tenant;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "In place of a Tenant's name. " + NAMESPACE)
    private @Nullable String namespace;

    public void requireOne() {
        if ((tenant == null) == (namespace == null)) {
            throw new Problem("give either a Tenant's NAME or -n NAMESPACE; see --help");
        }
    }

    /** Null if a Tenant was named. */
    public @Nullable String namespace() {
        return namespace;
    }

    public String tenant() {
        return requireNonNull(tenant);
    }
}
