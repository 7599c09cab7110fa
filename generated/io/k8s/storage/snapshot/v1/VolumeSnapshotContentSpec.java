package io.k8s.storage.snapshot.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"deletionPolicy","driver","source","volumeSnapshotClassName","volumeSnapshotRef"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class VolumeSnapshotContentSpec implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("deletionPolicy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String deletionPolicy;

    public String getDeletionPolicy() {
        return deletionPolicy;
    }

    public void setDeletionPolicy(String deletionPolicy) {
        this.deletionPolicy = deletionPolicy;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("driver")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String driver;

    public String getDriver() {
        return driver;
    }

    public void setDriver(String driver) {
        this.driver = driver;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("source")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.Source source;

    public io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.Source getSource() {
        return source;
    }

    public void setSource(io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.Source source) {
        this.source = source;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("volumeSnapshotClassName")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String volumeSnapshotClassName;

    public String getVolumeSnapshotClassName() {
        return volumeSnapshotClassName;
    }

    public void setVolumeSnapshotClassName(String volumeSnapshotClassName) {
        this.volumeSnapshotClassName = volumeSnapshotClassName;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("volumeSnapshotRef")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.VolumeSnapshotRef volumeSnapshotRef;

    public io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.VolumeSnapshotRef getVolumeSnapshotRef() {
        return volumeSnapshotRef;
    }

    public void setVolumeSnapshotRef(io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.VolumeSnapshotRef volumeSnapshotRef) {
        this.volumeSnapshotRef = volumeSnapshotRef;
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

