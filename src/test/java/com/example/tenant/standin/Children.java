package com.example.tenant.standin;

import static com.example.tenant.rig.Queries.name;
import static com.example.tenant.rig.Queries.text;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Publication;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies a stand-in Cluster's Databases, roles, publications and subscriptions. */
final class Children {
    private final Life life;
    private final Map<String, Object> applied = new HashMap<>();

    Children(Life life) {
        this.life = life;
    }

    static void setFinalizers(KubernetesClient client, HasMetadata child, List<String> finalizers) {
        client.resource(child)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.write(Map.of(
                                "metadata", Map.of("uid", child.getMetadata().getUid(), "finalizers", finalizers))));
    }

    static boolean isOf(HasMetadata child, String cluster) {
        return Json.tree(child).at("/spec/cluster/name").asText().equals(cluster);
    }

    void reconcile() {
        for (Class<? extends HasMetadata> type : StandIn.DECLARATIVE) {
            life.cnpg.in(type, life.namespace).stream()
                    .filter(child -> isOf(child, life.name))
                    .forEach(this::reconcile);
        }
    }

    private void reconcile(HasMetadata child) {
        JsonNode spec = Json.tree(child).path("spec");
        Object version = List.of(child.getMetadata().getGeneration(), life.has(Fault.CHILDREN_FAIL));
        if (child.isMarkedForDeletion()) {
            if (child instanceof Database database
                    && life.postgres != null
                    && "delete".equals(database.getSpec().getDatabaseReclaimPolicy())) {
                sql("postgres", "drop database " + name(database.getSpec().getName()) + " with (force)");
            }
            setFinalizers(life.cnpg.client, child, List.of());
        } else if (!version.equals(applied.get(child.getMetadata().getUid()))) {
            if (child.getFinalizers().isEmpty()) {
                setFinalizers(
                        life.cnpg.client,
                        child,
                        List.of("cnpg.io/delete" + child.getKind().replace("DatabaseRole", "Role")));
            }
            String error = life.has(Fault.CHILDREN_FAIL) ? "extension \"missing\" is not available" : "";
            try {
                if (life.postgres != null) {
                    apply(child, spec);
                }
                applied.put(child.getMetadata().getUid(), version);
            } catch (IllegalStateException e) {
                error = e.getMessage();
            }
            life.cnpg.patchStatus(
                    child,
                    Map.of(
                            "applied",
                            error.isEmpty(),
                            "message",
                            error,
                            "observedGeneration",
                            child.getMetadata().getGeneration(),
                            "conditions",
                            List.of(Map.of(
                                    "type",
                                    "PasswordSecretChange",
                                    "status",
                                    "True",
                                    "reason",
                                    "ChangeDetected",
                                    "message",
                                    "1815",
                                    "lastTransitionTime",
                                    child.getMetadata().getCreationTimestamp()))));
        }
    }

    private void apply(HasMetadata child, JsonNode spec) {
        String name = spec.path("name").asText();
        String database = spec.path("dbname").asText();
        if (child instanceof DatabaseRole) {
            role(
                    name,
                    spec.path("login").asBoolean(),
                    spec.at("/passwordSecret/name").textValue());
            sql(
                    "postgres",
                    "alter role " + name(name)
                            + (spec.path("replication").asBoolean() ? " replication" : " noreplication"));
            spec.path("inRoles")
                    .forEach(group -> sql("postgres", "grant " + name(group.asText()) + " to " + name(name)));
        } else if (child instanceof Database) {
            database(name, spec.path("owner").asText());
            spec.path("schemas")
                    .forEach(schema -> sql(
                            name,
                            "create schema if not exists "
                                    + name(schema.path("name").asText()) + " authorization "
                                    + name(schema.path("owner").asText())));
            spec.path("extensions")
                    .forEach(extension -> sql(
                            name,
                            "create extension if not exists "
                                    + name(extension.path("name").asText())));
        } else if (child instanceof Publication) {
            createOnce(
                    database,
                    "pg_publication where pubname",
                    name,
                    "create publication " + name(name) + " for all tables");
        } else {
            var publisher = life.cluster.getSpec().getExternalClusters().stream()
                    .filter(external -> external.getName()
                            .equals(spec.path("externalClusterName").asText()))
                    .findFirst()
                    .orElseThrow();
            Map<String, String> target = publisher.getConnectionParameters();
            String connection = "host=127.0.0.1 port=%d user=%s dbname=%s password=%s"
                    .formatted(
                            life.cnpg.portOf(target.get("host").split("\\.")[1], target.get("host")),
                            target.get("user"),
                            target.get("dbname"),
                            password(publisher.getPassword().getName()));
            createOnce(
                    database,
                    "pg_subscription where subname",
                    name,
                    "create subscription " + name(name) + " connection " + text(connection) + " publication "
                            + name(spec.path("publicationName").asText()));
        }
    }

    void openFirstDatabase() {
        JsonNode bootstrap = Json.tree(life.cluster.getSpec().getBootstrap());
        JsonNode first = bootstrap.has("recovery") ? bootstrap.path("recovery") : bootstrap.path("initdb");
        if (applied.put("first", true) == null) {
            role(first.path("owner").asText(), true, first.at("/secret/name").textValue());
            database(first.path("database").asText(), first.path("owner").asText());
        }
    }

    private void role(String role, boolean login, String secret) {
        createOnce("postgres", "pg_roles where rolname", role, "create role " + name(role));
        sql(
                "postgres",
                "alter role " + name(role) + (login ? " login" : " nologin")
                        + (secret == null ? "" : " password " + text(password(secret))));
    }

    private void database(String database, String owner) {
        createOnce(
                "postgres",
                "pg_database where datname",
                database,
                "create database " + name(database) + " owner " + name(owner));
    }

    private void createOnce(String database, String catalog, String name, String statement) {
        if (sql(database, "select 1 from " + catalog + " = " + text(name)).isEmpty()) {
            sql(database, statement);
        }
    }

    private List<String> sql(String database, String statement) {
        return life.postgres.primary.sql(database, statement);
    }

    String password(String secret) {
        return new String(
                Base64.getDecoder()
                        .decode(life.cnpg
                                .client
                                .secrets()
                                .inNamespace(life.namespace)
                                .withName(secret)
                                .require()
                                .getData()
                                .get("password")),
                StandardCharsets.UTF_8);
    }

    void forgetFirstDatabase() {
        applied.remove("first");
    }
}
