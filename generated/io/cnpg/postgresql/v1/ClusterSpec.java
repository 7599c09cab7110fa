package io.cnpg.postgresql.v1;

@com.fasterxml.jackson.annotation.JsonInclude(com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
@com.fasterxml.jackson.annotation.JsonPropertyOrder({"affinity","backup","bootstrap","externalClusters","imageCatalogRef","imageName","inheritedMetadata","instances","managed","plugins","postgresql","primaryUpdateStrategy","resources","serviceAccountTemplate","smartShutdownTimeout","storage","topologySpreadConstraints"})
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = com.fasterxml.jackson.databind.JsonDeserializer.None.class)
@javax.annotation.processing.Generated("io.fabric8.java.generator.CRGeneratorRunner")
public class ClusterSpec implements io.fabric8.kubernetes.api.model.KubernetesResource {

    @com.fasterxml.jackson.annotation.JsonProperty("affinity")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Affinity affinity;

    public io.cnpg.postgresql.v1.clusterspec.Affinity getAffinity() {
        return affinity;
    }

    public void setAffinity(io.cnpg.postgresql.v1.clusterspec.Affinity affinity) {
        this.affinity = affinity;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("backup")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Backup backup;

    public io.cnpg.postgresql.v1.clusterspec.Backup getBackup() {
        return backup;
    }

    public void setBackup(io.cnpg.postgresql.v1.clusterspec.Backup backup) {
        this.backup = backup;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("bootstrap")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Bootstrap bootstrap;

    public io.cnpg.postgresql.v1.clusterspec.Bootstrap getBootstrap() {
        return bootstrap;
    }

    public void setBootstrap(io.cnpg.postgresql.v1.clusterspec.Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("externalClusters")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.cnpg.postgresql.v1.clusterspec.ExternalClusters> externalClusters;

    public java.util.List<io.cnpg.postgresql.v1.clusterspec.ExternalClusters> getExternalClusters() {
        return externalClusters;
    }

    public void setExternalClusters(java.util.List<io.cnpg.postgresql.v1.clusterspec.ExternalClusters> externalClusters) {
        this.externalClusters = externalClusters;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("imageCatalogRef")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.ImageCatalogRef imageCatalogRef;

    public io.cnpg.postgresql.v1.clusterspec.ImageCatalogRef getImageCatalogRef() {
        return imageCatalogRef;
    }

    public void setImageCatalogRef(io.cnpg.postgresql.v1.clusterspec.ImageCatalogRef imageCatalogRef) {
        this.imageCatalogRef = imageCatalogRef;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("imageName")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String imageName;

    public String getImageName() {
        return imageName;
    }

    public void setImageName(String imageName) {
        this.imageName = imageName;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("inheritedMetadata")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.InheritedMetadata inheritedMetadata;

    public io.cnpg.postgresql.v1.clusterspec.InheritedMetadata getInheritedMetadata() {
        return inheritedMetadata;
    }

    public void setInheritedMetadata(io.cnpg.postgresql.v1.clusterspec.InheritedMetadata inheritedMetadata) {
        this.inheritedMetadata = inheritedMetadata;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("instances")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private Long instances;

    public Long getInstances() {
        return instances;
    }

    public void setInstances(Long instances) {
        this.instances = instances;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("managed")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Managed managed;

    public io.cnpg.postgresql.v1.clusterspec.Managed getManaged() {
        return managed;
    }

    public void setManaged(io.cnpg.postgresql.v1.clusterspec.Managed managed) {
        this.managed = managed;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("plugins")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.cnpg.postgresql.v1.clusterspec.Plugins> plugins;

    public java.util.List<io.cnpg.postgresql.v1.clusterspec.Plugins> getPlugins() {
        return plugins;
    }

    public void setPlugins(java.util.List<io.cnpg.postgresql.v1.clusterspec.Plugins> plugins) {
        this.plugins = plugins;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("postgresql")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Postgresql postgresql;

    public io.cnpg.postgresql.v1.clusterspec.Postgresql getPostgresql() {
        return postgresql;
    }

    public void setPostgresql(io.cnpg.postgresql.v1.clusterspec.Postgresql postgresql) {
        this.postgresql = postgresql;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("primaryUpdateStrategy")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private String primaryUpdateStrategy;

    public String getPrimaryUpdateStrategy() {
        return primaryUpdateStrategy;
    }

    public void setPrimaryUpdateStrategy(String primaryUpdateStrategy) {
        this.primaryUpdateStrategy = primaryUpdateStrategy;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("resources")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.fabric8.kubernetes.api.model.ResourceRequirements resources;

    public io.fabric8.kubernetes.api.model.ResourceRequirements getResources() {
        return resources;
    }

    public void setResources(io.fabric8.kubernetes.api.model.ResourceRequirements resources) {
        this.resources = resources;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("serviceAccountTemplate")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.ServiceAccountTemplate serviceAccountTemplate;

    public io.cnpg.postgresql.v1.clusterspec.ServiceAccountTemplate getServiceAccountTemplate() {
        return serviceAccountTemplate;
    }

    public void setServiceAccountTemplate(io.cnpg.postgresql.v1.clusterspec.ServiceAccountTemplate serviceAccountTemplate) {
        this.serviceAccountTemplate = serviceAccountTemplate;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("smartShutdownTimeout")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private Long smartShutdownTimeout;

    public Long getSmartShutdownTimeout() {
        return smartShutdownTimeout;
    }

    public void setSmartShutdownTimeout(Long smartShutdownTimeout) {
        this.smartShutdownTimeout = smartShutdownTimeout;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("storage")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private io.cnpg.postgresql.v1.clusterspec.Storage storage;

    public io.cnpg.postgresql.v1.clusterspec.Storage getStorage() {
        return storage;
    }

    public void setStorage(io.cnpg.postgresql.v1.clusterspec.Storage storage) {
        this.storage = storage;
    }

    @com.fasterxml.jackson.annotation.JsonProperty("topologySpreadConstraints")
    @com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.SKIP)
    private java.util.List<io.fabric8.kubernetes.api.model.TopologySpreadConstraint> topologySpreadConstraints;

    public java.util.List<io.fabric8.kubernetes.api.model.TopologySpreadConstraint> getTopologySpreadConstraints() {
        return topologySpreadConstraints;
    }

    public void setTopologySpreadConstraints(java.util.List<io.fabric8.kubernetes.api.model.TopologySpreadConstraint> topologySpreadConstraints) {
        this.topologySpreadConstraints = topologySpreadConstraints;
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

