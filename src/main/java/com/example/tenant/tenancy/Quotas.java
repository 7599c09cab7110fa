package com.example.tenant.tenancy;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.LimitRangeSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The ResourceQuota and the LimitRange of a namespace. */
public final class Quotas {
    private Quotas() {}

    public static ResourceQuota quota(EnvironmentId id, Map<String, Quantity> hard) {
        var quota = new ResourceQuota();
        quota.setMetadata(id.metadata(Names.QUOTA, Component.TENANCY));
        quota.setSpec(new ResourceQuotaSpec(hard, null, List.of()));
        return quota;
    }

    public static LimitRange limits(EnvironmentId id, Collection<LimitsSpec.Limit> limits) {
        var range = new LimitRange();
        range.setMetadata(id.metadata(Names.LIMITS, Component.TENANCY));
        range.setSpec(new LimitRangeSpec(Json.each(List.copyOf(limits), LimitRangeItem.class)));
        range.getSpec().getLimits().stream()
                .filter(item -> item.getType().equals("Container"))
                .forEach(Quotas::completeAsTheServerWould);
        return range;
    }

    /** Otherwise the stored object would never equal the desired one. */
    private static void completeAsTheServerWould(LimitRangeItem item) {
        item.getMax().forEach(item.getDefault()::putIfAbsent);
        item.getDefault().forEach(item.getDefaultRequest()::putIfAbsent);
        item.getMin().forEach(item.getDefaultRequest()::putIfAbsent);
    }
}
