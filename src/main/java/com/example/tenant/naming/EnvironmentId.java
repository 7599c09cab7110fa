package com.example.tenant.naming;

import com.example.tenant.api.ArchiveSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/** Identifies one environment of one tenant, and its namespace. */
public record EnvironmentId(String tenant, String environment, String namespace) {
    public static EnvironmentId of(ArchiveSpec archive) {
        return new EnvironmentId(archive.tenant(), archive.environment(), archive.namespace());
    }

    public ObjectMeta metadata(String name, Component component) {
        var metadata = new ObjectMeta();
        metadata.setName(name);
        metadata.setNamespace(namespace);
        metadata.getLabels().putAll(MetadataKeys.of(tenant));
        metadata.getLabels().put(MetadataKeys.COMPONENT, component.label());
        return metadata;
    }

    public String fillPlaceholders(String template) {
        return template.replace("{tenant}", tenant).replace("{environment}", environment);
    }
}
