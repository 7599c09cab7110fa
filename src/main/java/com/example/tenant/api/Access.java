package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "!self.name.startsWith('system:') ",
        message = "system: subjects reach beyond one tenant: name a user, a group of your own or a ServiceAccount")
@ValidationRule(
        value = "self.kind == 'ServiceAccount' || !has(self.__namespace__)",
        message = "only a ServiceAccount has a namespace: leave it out")
@ValidationRule(
        value = "self.role != 'cluster-admin'",
        message = "a Tenant cannot hand out cluster-admin: write admin, edit or view")
public record Access(
        @JsonPropertyDescription("The kind of subject.") @Required @OneOf({"User", "Group", "ServiceAccount"})
        String kind,

        @JsonPropertyDescription("The subject's name.") @Required @Text(Form.SUBJECT)
        String name,

        @JsonPropertyDescription("A ServiceAccount's namespace. By default, the environment's own.")
        @Text(Form.DNS_LABEL)
        @Nullable
        String namespace,

        @JsonPropertyDescription("admin, edit, view, or a ClusterRole that the installation allows.")
        @Required
        @Text(Form.SUBJECT)
        String role) {}
