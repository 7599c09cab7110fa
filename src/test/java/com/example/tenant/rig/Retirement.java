package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Takes a test's Tenants off the shared rig, where blocked removals and running databases would slow all later tests. */
public final class Retirement implements BeforeEachCallback, AfterEachCallback {
    private static final ThreadLocal<Set<String>> TENANTS = ThreadLocal.withInitial(HashSet::new);
    private static final Set<String> LEAVING = ConcurrentHashMap.newKeySet();

    static void afterThisTest(String tenant) {
        TENANTS.get().add(tenant);
    }

    /** What this thread made earlier is a whole class's, and other tests still use it. */
    @Override
    public void beforeEach(ExtensionContext context) {
        TENANTS.remove();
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
        if (LEAVING.addAll(TENANTS.get())) {
            dropWhatIsLeftOfThoseGone(Rig.shared());
        }
        TENANTS.remove();
    }

    /** Over etcd 3.4, the API server decodes every object of a kind each time that someone asks for one tenant's. */
    private static void dropWhatIsLeftOfThoseGone(Rig rig) {
        for (String name : LEAVING) {
            if (rig.admin().resources(Tenant.class).withName(name).get() == null && LEAVING.remove(name)) {
                rig.plane().dropAllOf(name);
            }
        }
    }
}
