package io.cnpg.postgresql.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"cluster","databaseReclaimPolicy","ensure","extensions","name","owner","schemas"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class DatabaseSpec implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("cluster")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.fabric8.kubernetes.api.model.LocalObjectReference cluster;

    public io.fabric8.kubernetes.api.model.LocalObjectReference getCluster() {
        return cluster;
    }

    public void setCluster(io.fabric8.kubernetes.api.model.LocalObjectReference cluster) {
        this.cluster = cluster;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("databaseReclaimPolicy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String databaseReclaimPolicy;

    public String getDatabaseReclaimPolicy() {
        return databaseReclaimPolicy;
    }

    public void setDatabaseReclaimPolicy(String databaseReclaimPolicy) {
        this.databaseReclaimPolicy = databaseReclaimPolicy;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("ensure")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String ensure;

    public String getEnsure() {
        return ensure;
    }

    public void setEnsure(String ensure) {
        this.ensure = ensure;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("extensions")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.cnpg.postgresql.v1.databasespec.Extensions> extensions;

    public java.util.List<io.cnpg.postgresql.v1.databasespec.Extensions> getExtensions() {
        return extensions;
    }

    public void setExtensions(java.util.List<io.cnpg.postgresql.v1.databasespec.Extensions> extensions) {
        this.extensions = extensions;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("name")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String name;

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("owner")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String owner;

    public String getOwner() {
        return owner;
    }

    public void setOwner(String owner) {
        this.owner = owner;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("schemas")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.cnpg.postgresql.v1.databasespec.Schemas> schemas;

    public java.util.List<io.cnpg.postgresql.v1.databasespec.Schemas> getSchemas() {
        return schemas;
    }

    public void setSchemas(java.util.List<io.cnpg.postgresql.v1.databasespec.Schemas> schemas) {
        this.schemas = schemas;
    }

    @com.fasterxml.jackson.annotation.JsonIgnore()
    private java.util.Map<String, Object> additionalProperties = new java.util.HashMap<>();

    @com.fasterxml.jackson.annotation.JsonAnyGetter()
    public java.util.Map<String, Object> getAdditionalProperties() {
        return additionalProperties;
    }

    @com.fasterxml.jackson.annotation.JsonAnySetter()
    public void setAdditionalProperties(java.util.Map<String, Object> additionalProperties) {
        this.additionalProperties = additionalProperties;
    }

    @com.fasterxml.jackson.annotation.JsonAnySetter()
    public void setAdditionalProperty(java.lang.String key, java.lang.Object value) {
        this.additionalProperties.put(key, value);
    }
}

