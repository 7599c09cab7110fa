package com.example.tenant.cli.change;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.cli.common.Manifests;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.Terminal;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The Tenants and PostgresClasses in the user's files, by name. */
record InputResources(Map<String, Tenant> tenants, Map<String, PostgresClass> classes) {

    static InputResources read(List<String> files, Terminal terminal) {
        var schemas = new Schemas();
        var drafts = new InputResources(new LinkedHashMap<>(), new LinkedHashMap<>());
        for (ObjectNode document : files.stream()
                .flatMap(file -> Manifests.read(file, terminal.in()).stream())
                .toList()) {
            String name = document.at("/metadata/name").asText();
            switch (document.path("kind").asText()) {
                case "Tenant" -> drafts.tenants().put(name, schemas.read(document, Tenant.class));
                case "PostgresClass" -> drafts.classes().put(name, schemas.read(document, PostgresClass.class));
                default -> terminal.note("skipped a " + document.path("kind").asText());
            }
        }
        return drafts;
    }
}
