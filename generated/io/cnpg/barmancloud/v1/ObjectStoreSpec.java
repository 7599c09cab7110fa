package io.cnpg.barmancloud.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"configuration","instanceSidecarConfiguration","retentionPolicy"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class ObjectStoreSpec implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("configuration")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.barmancloud.v1.objectstorespec.Configuration configuration;

    public io.cnpg.barmancloud.v1.objectstorespec.Configuration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(io.cnpg.barmancloud.v1.objectstorespec.Configuration configuration) {
        this.configuration = configuration;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("instanceSidecarConfiguration")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration instanceSidecarConfiguration;

    public io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration getInstanceSidecarConfiguration() {
        return instanceSidecarConfiguration;
    }

    public void setInstanceSidecarConfiguration(io.cnpg.barmancloud.v1.objectstorespec.InstanceSidecarConfiguration instanceSidecarConfiguration) {
        this.instanceSidecarConfiguration = instanceSidecarConfiguration;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("retentionPolicy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String retentionPolicy;

    public String getRetentionPolicy() {
        return retentionPolicy;
    }

    public void setRetentionPolicy(String retentionPolicy) {
        this.retentionPolicy = retentionPolicy;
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

