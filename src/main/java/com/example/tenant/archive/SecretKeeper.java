package com.example.tenant.archive;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes the Secret in which an archive's {@link KeptSecrets} are packed. */
@Shell
public record SecretKeeper(Kube kube, String operatorNamespace) {
    public @Nullable Secret packed(TenantArchive archive) {
        Secret secret = kube.live().get(Secret.class, operatorNamespace, Names.keptSecrets(archive.name()));
        return secret == null || MetadataKeys.label(secret, MetadataKeys.RETAINED_DATA) == null ? null : secret;
    }

    /** {@code before} is the result of {@link #packed}. */
    public void keep(KeptSecrets secrets, TenantArchive archive, @Nullable Secret before) {
        Secret wanted = secrets.packed(archive, operatorNamespace);
        if (before != null) {
            Secret after = new SecretBuilder(before).withData(wanted.getData()).build();
            kube.writer().change(before, after);
        } else if (!secrets.entries().isEmpty()) {
            kube.writer().create(wanted);
        }
    }

    /** Never overwrites a Secret. Returns the names of the Secrets that exist already with different data. */
    public List<String> putBack(TenantArchive archive, boolean ofDatabase, String namespace) {
        List<Secret> kept = KeptSecrets.in(packed(archive)).unpacked(ofDatabase, namespace);
        Map<String, Secret> present = kept.isEmpty()
                ? Map.of()
                : kube.live().in(Secret.class, namespace).stream()
                        .collect(Collectors.toMap(secret -> secret.getMetadata().getName(), secret -> secret));
        List<String> passedOver = new ArrayList<>();
        for (Secret secret : kept) {
            Secret namesake = present.get(secret.getMetadata().getName());
            if (namesake == null) {
                kube.writer().create(secret);
            } else if (!namesake.getData().equals(secret.getData())) {
                passedOver.add(secret.getMetadata().getName());
            }
        }
        return passedOver;
    }
}
