package com.example.tenant.k8s;

import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Just enough of a CRD to tell that its kind is served. The schemas run to megabytes and are skipped. */
@Group("apiextensions.k8s.io")
@Version("v1")
@io.fabric8.kubernetes.model.annotation.Kind("CustomResourceDefinition")
@Plural("customresourcedefinitions")
public final class CrdSummary extends CustomResource<Void, CrdSummary.State> {
    public record State(@Nullable List<Condition> conditions) {}

    @Override
    @JsonIgnore
    public void setSpec(Void schemas) {}

    boolean established() {
        return getStatus() != null
                && Optionals.orEmpty(getStatus().conditions()).stream()
                        .anyMatch(condition -> condition.getType().equals("Established")
                                && condition.getStatus().equals("True"));
    }
}
