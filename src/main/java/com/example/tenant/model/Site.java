package com.example.tenant.model;

import com.example.tenant.api.ArchiveSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/** Where something is: one environment of one tenant, and its namespace. */
public record Site(String tenant, String environment, String namespace) {
    public static Site of(ArchiveSpec archive) {
        return new Site(archive.tenant(), archive.environment(), archive.namespace());
    }

    public ObjectMeta metadata(String name, Component component) {
        var metadata = new ObjectMeta();
        metadata.setName(name);
        metadata.setNamespace(namespace);
        metadata.getLabels().putAll(Marks.of(tenant));
        metadata.getLabels().put(Marks.COMPONENT, component.label());
        return metadata;
    }

    public String fill(String template) {
        return template.replace("{tenant}", tenant).replace("{environment}", environment);
    }
}
