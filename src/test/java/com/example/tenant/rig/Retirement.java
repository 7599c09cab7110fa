package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Takes a test's Tenants off the shared rig, where blocked removals and running databases would slow all later tests. */
public final class Retirement implements AfterEachCallback {
    private static final ThreadLocal<Set<String>> TENANTS = ThreadLocal.withInitial(HashSet::new);

    static void afterThisTest(String tenant) {
        TENANTS.get().add(tenant);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        for (String name : TENANTS.get()) {
            Rig rig = Rig.shared();
            Resource<Tenant> tenant = rig.admin().resources(Tenant.class).withName(name);
            try {
                tenant.patch(
                        PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"deletion\": {\"policy\": \"Retain\"}}}");
                tenant.delete();
            } catch (KubernetesClientException goneOrProtected) {
                assertThat(goneOrProtected.getCode()).isBetween(400, 499);
            }
            rig.cnpg().abandon(name);
        }
        TENANTS.remove();
    }
}
