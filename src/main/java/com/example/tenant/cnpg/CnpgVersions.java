package com.example.tenant.cnpg;

import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks that the CloudNativePG version that runs a Cluster supports a feature. */
@Shell
public record CnpgVersions(LiveView live) {
    /** Returns a message if the version is too old or unknown. {@code needed} names the versions that work. */
    public Optional<String> whyUnsupported(ClusterFacts cluster, Predicate<CnpgVersion> able, String needed) {
        var objects = ClusterObjects.of(live, cluster);
        Optional<CnpgVersion> found = CnpgVersion.on(
                Stream.<HasMetadata>concat(objects.list(Pod.class).stream(), objects.list(Service.class).stream())
                        .toList());
        return found.filter(able).isPresent()
                ? Optional.empty()
                : Optional.of("it needs CloudNativePG " + needed + ", and this is "
                        + found.map(CnpgVersion::toString).orElse("of an unknown version"));
    }
}
