package io.cnpg.postgresql.v1;

@io.fabric8.kubernetes.model.annotation.Version(value = "v1" , storage = true , served = true)
@io.fabric8.kubernetes.model.annotation.Group("postgresql.cnpg.io")
@io.fabric8.kubernetes.model.annotation.Singular("database")
@io.fabric8.kubernetes.model.annotation.Plural("databases")
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class Database extends io.fabric8.kubernetes.client.CustomResource<io.cnpg.postgresql.v1.DatabaseSpec, io.cnpg.postgresql.v1.DatabaseStatus> implements io.fabric8.kubernetes.api.model.Namespaced {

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

