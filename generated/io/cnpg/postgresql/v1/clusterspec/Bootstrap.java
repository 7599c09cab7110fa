package io.cnpg.postgresql.v1.clusterspec;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"initdb","recovery"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class Bootstrap implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("initdb")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb initdb;

    public io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb getInitdb() {
        return initdb;
    }

    public void setInitdb(io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb initdb) {
        this.initdb = initdb;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("recovery")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery recovery;

    public io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery getRecovery() {
        return recovery;
    }

    public void setRecovery(io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery recovery) {
        this.recovery = recovery;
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

