package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.archive.FoundArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.Stores;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "discover",
        description =
                "Lists the archives in a class's store and its vault, and imports those that this cluster does not have. It reads the store from this machine, with the Secrets of the operator's namespace.")
final class DiscoverCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this tenant's archives.")
    private @Nullable String tenant;

    @Option(names = "--class", paramLabel = "NAME", description = "The PostgresClass. Default: default.")
    private String className = "default";

    @Option(names = "--dry-run", description = "Imports nothing.")
    private boolean dryRun;

    @Option(
            names = "--endpoint",
            paramLabel = "URL",
            description =
                    "Connects to the store at this URL, such as a port-forward. The imported archives still get the class's endpoint.")
    private @Nullable String endpoint;

    @Option(names = "--vault-endpoint", paramLabel = "URL", description = "The same for the class's vault.")
    private @Nullable String vaultEndpoint;

    @Option(
            names = "--operator-namespace",
            paramLabel = "NAME",
            description = "Where the Secrets are. tenant-system by default.")
    private String operatorNamespace = "tenant-system";

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        PostgresClass postgresClass = cluster.get(PostgresClass.class, className);
        var backup = postgresClass == null ? null : postgresClass.getSpec().backup();
        if (postgresClass == null || backup == null || backup.objectStore() == null) {
            throw new Problem(
                    "there is no PostgresClass " + className + " with a backup.objectStore; name one with --class");
        }
        Map<String, Secret> secrets = cluster.in(Secret.class, operatorNamespace).stream()
                .collect(Collectors.toMap(secret -> secret.getMetadata().getName(), secret -> secret));
        var buckets = new CloudBuckets(
                new CloudIdentity.Ambient(),
                Installation.from(Map.of()).inspectionTiming().timeout());
        BiFunction<StoreConfig, @Nullable String, StoreSearch> search = (store, url) -> new StoreSearch(
                url == null ? store : Json.as(Json.tree(store).put("endpointURL", url), StoreConfig.class),
                Optionals.orEmpty(backup.sidecarEnv()),
                secrets,
                buckets);
        var discovery = new Discovery(cluster, postgresClass, new Schemas(), Instant.now());
        List<String> faults = new ArrayList<>();
        List<Discovery.Entry> inStore = searchAll(search.apply(backup.objectStore(), endpoint), discovery, faults);
        StoreConfig vault = backup.vault() == null ? null : backup.vault().objectStore();
        List<String> ofVault = new ArrayList<>();
        List<Discovery.Entry> inVault =
                vault == null ? List.of() : searchAll(search.apply(vault, vaultEndpoint), discovery, ofVault);
        if (!inVault.isEmpty() && ofVault.isEmpty()) {
            // The vault is there for the day when the first store is not.
            faults.forEach(fault -> terminal.note(
                    "warning: the first store was not read, so only the vault's archives are found: " + fault));
            faults.clear();
        }
        ofVault.forEach(fault -> faults.add("in the vault: " + fault));
        List<Discovery.Entry> entries = Discovery.merged(inStore, inVault);
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("NAME", "TENANT", "ENVIRONMENT", "FOLDER", "RESTORABLE", "RESULT")));
        entries.forEach(entry -> attempt(
                entry.found().archive().tenant(), faults, () -> rows.add(importIfNew(cluster, entry, terminal))));
        if (output.format != null) {
            terminal.objects(
                    output.format,
                    entries.stream().map(entry -> entry.found().archive()).toList());
        } else {
            terminal.table(rows);
        }
        faults.forEach(terminal::error);
        return faults.isEmpty() ? 0 : Terminal.ERROR;
    }

    private List<Discovery.Entry> searchAll(StoreSearch search, Discovery discovery, List<String> faults) {
        List<List<StoreSearch.SearchScope>> places = search.scopes(tenant);
        if (places.isEmpty()) {
            faults.add("the namespace " + operatorNamespace + " has no Secret that matches "
                    + String.join(", ", Stores.secretKeys(search.template()).keySet())
                    + (tenant == null ? "" : " for " + tenant));
        }
        List<Discovery.Entry> entries = new ArrayList<>();
        for (List<StoreSearch.SearchScope> readings : places) {
            int before = entries.size();
            List<String> ofReadings = new ArrayList<>();
            readings.forEach(place -> attempt(
                    place.tenant(), ofReadings, () -> searchStore(search, place, discovery, entries, ofReadings)));
            // A Secret's name can match several tenant/environment pairs. If one works, ignore the others' errors.
            if (readings.size() == 1 || entries.size() == before) {
                faults.addAll(ofReadings);
            }
        }
        return entries;
    }

    private static void searchStore(
            StoreSearch search,
            StoreSearch.SearchScope place,
            Discovery discovery,
            List<Discovery.Entry> entries,
            List<String> faults) {
        try (Bucket bucket = search.open(place)) {
            StoreSearch.environments(bucket, place).stream()
                    .collect(Collectors.groupingBy(
                            StoreSearch.SearchScope::tenant,
                            TreeMap::new,
                            Collectors.mapping(StoreSearch.SearchScope::environment, Collectors.toList())))
                    .forEach((name, environments) ->
                            attempt(name, faults, () -> entries.addAll(discovery.of(bucket, name, environments))));
        }
    }

    /** Records an error and continues, so that one tenant's error does not hide the other tenants' archives. */
    private static void attempt(String tenant, List<String> faults, Runnable part) {
        try {
            part.run();
        } catch (StoreFault | Problem | KubernetesClientException e) {
            faults.add((tenant.isEmpty() ? "" : tenant + ": ") + Messages.cause(e));
        }
    }

    private List<String> importIfNew(LiveView cluster, Discovery.Entry entry, Terminal terminal) {
        FoundArchive found = entry.found();
        ArchiveSpec spec = found.archive().getSpec();
        String name = requireNonNullElse(entry.known(), found.archive().name());
        if (entry.known() == null && !dryRun) {
            cluster.client().resource(found.archive()).create();
        }
        Stream.concat(
                        Stream.ofNullable(entry.known() == null ? found.remark() : null),
                        found.contents().problems().stream())
                .forEach(remark -> terminal.note("warning: " + name + ": " + remark));
        return List.of(
                name,
                spec.tenant(),
                spec.environment(),
                spec.serverName(),
                LastInspection.ranges(found.contents()),
                entry.known() != null ? "known" : dryRun ? "new" : "imported");
    }
}
