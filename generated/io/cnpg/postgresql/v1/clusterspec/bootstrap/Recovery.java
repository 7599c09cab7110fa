package io.cnpg.postgresql.v1.clusterspec.bootstrap;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"database","owner","recoveryTarget","secret","source","volumeSnapshots"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class Recovery implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("database")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String database;

    public String getDatabase() {
        return database;
    }

    public void setDatabase(String database) {
        this.database = database;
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

    @com.fasterxml.jackson.annotation.JsonProperty("recoveryTarget")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.RecoveryTarget recoveryTarget;

    public io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.RecoveryTarget getRecoveryTarget() {
        return recoveryTarget;
    }

    public void setRecoveryTarget(io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.RecoveryTarget recoveryTarget) {
        this.recoveryTarget = recoveryTarget;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("secret")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.fabric8.kubernetes.api.model.LocalObjectReference secret;

    public io.fabric8.kubernetes.api.model.LocalObjectReference getSecret() {
        return secret;
    }

    public void setSecret(io.fabric8.kubernetes.api.model.LocalObjectReference secret) {
        this.secret = secret;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("source")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String source;

    public String getSource() {
        return source;
    }

    public void setSource(String source) {
        this.source = source;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("volumeSnapshots")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.VolumeSnapshots volumeSnapshots;

    public io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.VolumeSnapshots getVolumeSnapshots() {
        return volumeSnapshots;
    }

    public void setVolumeSnapshots(io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.VolumeSnapshots volumeSnapshots) {
        this.volumeSnapshots = volumeSnapshots;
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

