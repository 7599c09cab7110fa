package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RecordBuilder
public record NetworkSpec(
        @JsonPropertyDescription("True (the default): only pods of the same namespace may connect. False: anyone may.")
        @Nullable
        Boolean ingressIsolation,

        @JsonPropertyDescription("True: pods may reach only their own namespace and DNS. False by default.") @Nullable
        Boolean egressIsolation,

        @JsonPropertyDescription(
                "NetworkPolicy ingress rules for exceptions to the isolation. For the database, use databaseFrom.")
        @Size(max = 32)
        @Nullable
        List<Inbound> allowFrom,

        @JsonPropertyDescription("NetworkPolicy egress rules for exceptions to the isolation.")
        @Size(max = 32)
        @Nullable
        List<Outbound> allowTo,

        @JsonPropertyDescription("Who may reach the database and its pooler on port 5432, besides their own namespace.")
        @Size(max = 32)
        @Nullable
        List<Peer> databaseFrom) {

    public record Inbound(
            @JsonPropertyDescription("Who may connect. Empty means anyone.") @Size(max = 32) @Nullable
            List<Peer> from,

            @JsonPropertyDescription("To which ports. Empty means all.") @Size(max = 32) @Nullable
            List<Port> ports) {}

    public record Outbound(
            @JsonPropertyDescription("What may be reached. Empty means anything.") @Size(max = 32) @Nullable
            List<Peer> to,

            @JsonPropertyDescription("On which ports. Empty means all.") @Size(max = 32) @Nullable
            List<Port> ports) {}

    public record Peer(
            @JsonPropertyDescription("Selects namespaces.") @Nullable
            Selector namespaceSelector,

            @JsonPropertyDescription("Selects pods: of the selected namespaces, or else of this one.") @Nullable
            Selector podSelector,

            @JsonPropertyDescription("Selects addresses.") @Nullable
            Addresses ipBlock) {}

    public record Addresses(
            @JsonPropertyDescription("A range such as 192.0.2.0/24.")
            @Required
            @ValidationRule(
                    value = "self.contains('/')",
                    message = "write a range with the length of its prefix, such as 10.0.0.1/32 for one address")
            String cidr,

            @JsonPropertyDescription("Ranges left out of it.") @Nullable
            List<String> except) {}

    public record Port(
            @JsonPropertyDescription("TCP by default.") @OneOf({"TCP", "UDP", "SCTP"}) @Nullable
            String protocol,

            @JsonPropertyDescription("A port's number or name.") @Nullable
            IntOrString port,

            @JsonPropertyDescription("The last port of a range.") @Min(1) @Max(65535) @Nullable
            Integer endPort) {}
}
