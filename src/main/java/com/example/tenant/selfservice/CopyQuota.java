package com.example.tenant.selfservice;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a namespace's quotas leave for copies. An instance of the original that is restarting or hibernated uses no
 * quota, but its share stays reserved.
 *
 * @param pods the pods of all Clusters and poolers in the namespace
 * @param claims the original's claims
 */
record CopyQuota(
        List<ResourceQuota> quotas, List<Pod> pods, List<PersistentVolumeClaim> claims, DatabaseSettings original) {
    /** Each Cluster has the Services -rw, -ro and -r. */
    private static final BigDecimal SERVICES = BigDecimal.valueOf(3);

    /**
     * The quota that is missing for one more copy.
     *
     * @param sized the original's settings, with the volumes that a restore needs
     * @param others the Clusters of the other copies, which the quota's usage may not include yet
     */
    Optional<String> shortageForCopy(DatabaseSettings sized, List<String> others) {
        int starting =
                (int) others.stream().filter(cluster -> podsOf(cluster) == 0).count();
        return shortage(sum(List.of(ofCopies(sized, starting), missingOfOriginal())), ofCopies(sized, 1));
    }

    /** The quota that is missing to create the original's instances and poolers, or to grow its volumes. */
    Optional<String> shortageForOriginal() {
        return shortage(Map.of(), missingOfOriginal());
    }

    private static Map<String, BigDecimal> ofCopies(DatabaseSettings sized, int count) {
        return sum(List.of(
                QuotaUsage.ofInstances(sized, count),
                QuotaUsage.ofVolumes(sized, count),
                Map.of("services", SERVICES.multiply(BigDecimal.valueOf(count)))));
    }

    private Map<String, BigDecimal> missingOfOriginal() {
        long poolers = pods.stream()
                .filter(pod -> isActive(pod) && "pooler".equals(MetadataKeys.label(pod, Cnpg.POD_ROLE)))
                .count();
        BigDecimal storage = claims.stream()
                .map(claim -> Quantities.value(
                        claim.getSpec().getResources().getRequests().get("storage")))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        Map<String, BigDecimal> held =
                Map.of("persistentvolumeclaims", BigDecimal.valueOf(claims.size()), "requests.storage", storage);
        Map<String, BigDecimal> volumes = new TreeMap<>(QuotaUsage.ofVolumes(original, original.instances()));
        volumes.replaceAll((key, wanted) ->
                wanted.subtract(held.getOrDefault(key, BigDecimal.ZERO)).max(BigDecimal.ZERO));
        return sum(List.of(
                QuotaUsage.ofInstances(original, Math.max(0, original.instances() - podsOf(original.clusterName()))),
                QuotaUsage.ofMissingPoolers(original, (int) poolers),
                volumes));
    }

    private static boolean isActive(Pod pod) {
        return !Set.of("Succeeded", "Failed")
                .contains(String.valueOf(pod.getStatus().getPhase()));
    }

    private int podsOf(String cluster) {
        return (int) pods.stream()
                .filter(pod -> cluster.equals(MetadataKeys.label(pod, Cnpg.CLUSTER))
                        && ("instance".equals(MetadataKeys.label(pod, Cnpg.POD_ROLE))
                                || MetadataKeys.label(pod, Cnpg.JOB_ROLE) != null)
                        && isActive(pod))
                .count();
    }

    private Optional<String> shortage(Map<String, BigDecimal> reserved, Map<String, BigDecimal> needed) {
        List<String> lacks = new ArrayList<>();
        for (ResourceQuota quota : quotas) {
            if (quota.getSpec().getScopeSelector() != null
                    || !quota.getSpec().getScopes().isEmpty()) {
                continue;
            }
            Map<String, Quantity> used =
                    quota.getStatus() == null ? Map.of() : quota.getStatus().getUsed();
            needed.forEach((key, amount) -> {
                Quantity hard = quota.getSpec().getHard().get(key);
                BigDecimal free = Quantities.value(hard)
                        .subtract(Quantities.value(used.get(key)))
                        .subtract(reserved.getOrDefault(key, BigDecimal.ZERO))
                        .max(BigDecimal.ZERO);
                if (hard != null && amount.compareTo(free) > 0) {
                    lacks.add(key + " " + Quantities.text(key, amount) + ", of which the quota has "
                            + Quantities.text(key, free) + " left");
                }
            });
        }
        return lacks.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", lacks));
    }

    private static Map<String, BigDecimal> sum(List<Map<String, BigDecimal>> parts) {
        Map<String, BigDecimal> total = new TreeMap<>();
        parts.forEach(part -> part.forEach((key, amount) -> total.merge(key, amount, BigDecimal::add)));
        return total;
    }
}
