package io.k8s.autoscaling.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"resourcePolicy","targetRef","updatePolicy"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class VerticalPodAutoscalerSpec implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("resourcePolicy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.k8s.autoscaling.v1.verticalpodautoscalerspec.ResourcePolicy resourcePolicy;

    public io.k8s.autoscaling.v1.verticalpodautoscalerspec.ResourcePolicy getResourcePolicy() {
        return resourcePolicy;
    }

    public void setResourcePolicy(io.k8s.autoscaling.v1.verticalpodautoscalerspec.ResourcePolicy resourcePolicy) {
        this.resourcePolicy = resourcePolicy;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("targetRef")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.k8s.autoscaling.v1.verticalpodautoscalerspec.TargetRef targetRef;

    public io.k8s.autoscaling.v1.verticalpodautoscalerspec.TargetRef getTargetRef() {
        return targetRef;
    }

    public void setTargetRef(io.k8s.autoscaling.v1.verticalpodautoscalerspec.TargetRef targetRef) {
        this.targetRef = targetRef;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("updatePolicy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.k8s.autoscaling.v1.verticalpodautoscalerspec.UpdatePolicy updatePolicy;

    public io.k8s.autoscaling.v1.verticalpodautoscalerspec.UpdatePolicy getUpdatePolicy() {
        return updatePolicy;
    }

    public void setUpdatePolicy(io.k8s.autoscaling.v1.verticalpodautoscalerspec.UpdatePolicy updatePolicy) {
        this.updatePolicy = updatePolicy;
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

