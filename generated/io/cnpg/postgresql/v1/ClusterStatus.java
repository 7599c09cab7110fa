package io.cnpg.postgresql.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"conditions","currentPrimary","currentPrimaryTimestamp","image","managedRolesStatus","phase","phaseReason","readyInstances","systemID","targetPrimary","timelineID"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class ClusterStatus implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("conditions")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.fabric8.kubernetes.api.model.Condition> conditions;

    public java.util.List<io.fabric8.kubernetes.api.model.Condition> getConditions() {
        return conditions;
    }

    public void setConditions(java.util.List<io.fabric8.kubernetes.api.model.Condition> conditions) {
        this.conditions = conditions;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("currentPrimary")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String currentPrimary;

    public String getCurrentPrimary() {
        return currentPrimary;
    }

    public void setCurrentPrimary(String currentPrimary) {
        this.currentPrimary = currentPrimary;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("currentPrimaryTimestamp")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String currentPrimaryTimestamp;

    public String getCurrentPrimaryTimestamp() {
        return currentPrimaryTimestamp;
    }

    public void setCurrentPrimaryTimestamp(String currentPrimaryTimestamp) {
        this.currentPrimaryTimestamp = currentPrimaryTimestamp;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("image")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String image;

    public String getImage() {
        return image;
    }

    public void setImage(String image) {
        this.image = image;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("managedRolesStatus")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterstatus.ManagedRolesStatus managedRolesStatus;

    public io.cnpg.postgresql.v1.clusterstatus.ManagedRolesStatus getManagedRolesStatus() {
        return managedRolesStatus;
    }

    public void setManagedRolesStatus(io.cnpg.postgresql.v1.clusterstatus.ManagedRolesStatus managedRolesStatus) {
        this.managedRolesStatus = managedRolesStatus;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("phase")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String phase;

    public String getPhase() {
        return phase;
    }

    public void setPhase(String phase) {
        this.phase = phase;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("phaseReason")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String phaseReason;

    public String getPhaseReason() {
        return phaseReason;
    }

    public void setPhaseReason(String phaseReason) {
        this.phaseReason = phaseReason;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("readyInstances")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private Long readyInstances;

    public Long getReadyInstances() {
        return readyInstances;
    }

    public void setReadyInstances(Long readyInstances) {
        this.readyInstances = readyInstances;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("systemID")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String systemID;

    public String getSystemID() {
        return systemID;
    }

    public void setSystemID(String systemID) {
        this.systemID = systemID;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("targetPrimary")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String targetPrimary;

    public String getTargetPrimary() {
        return targetPrimary;
    }

    public void setTargetPrimary(String targetPrimary) {
        this.targetPrimary = targetPrimary;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("timelineID")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private Long timelineID;

    public Long getTimelineID() {
        return timelineID;
    }

    public void setTimelineID(Long timelineID) {
        this.timelineID = timelineID;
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

