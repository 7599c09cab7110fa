package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.Variable;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.Stores;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.store.CloudIdentity;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "discover",
        description =
                "Lists the archives in a class's store and its vault, and in the stores that its Tenants name for themselves, and imports those that this cluster does not have. It reads the store from this machine, with the Secrets of the operator's namespace.")
final class DiscoverCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this tenant's archives.")
    private @Nullable String tenant;

    @Option(names = "--class", paramLabel = "NAME", description = "The PostgresClass. Default: default.")
    private String className = "default";

    @Option(names = "--all-classes", description = "Every PostgresClass that has a store, in place of one.")
    private boolean allClasses;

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

    /** Each element has the tenants and environments that one Secret's name can mean. */
    private final List<List<StoreSearch.SearchScope>> searched = new ArrayList<>();

    private Redirect toStore = Redirect.NONE;
    private Redirect toVault = Redirect.NONE;

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<PostgresClass> classes = allClasses
                ? cluster.inAllNamespaces(PostgresClass.class)
                : cluster.find(PostgresClass.class, className).stream().toList();
        toStore = Redirect.of("--endpoint", endpoint, classes.stream().map(DiscoverCommand::storeOf));
        toVault =
                Redirect.of("--vault-endpoint", vaultEndpoint, classes.stream().map(DiscoverCommand::vaultOf));
        Map<String, Secret> secrets = cluster.in(Secret.class, operatorNamespace).stream()
                .collect(Collectors.toMap(secret -> secret.getMetadata().getName(), secret -> secret));
        List<ClassSearch.Result> results = new ArrayList<>();
        classes.forEach(postgresClass -> results.addAll(searchOwnStores(cluster, postgresClass, secrets)));
        classes.stream()
                .filter(postgresClass -> storeOf(postgresClass) != null)
                .forEach(postgresClass ->
                        results.add(search(cluster, postgresClass, secrets).run(this::scopes)));
        if (results.isEmpty()) {
            throw new Problem("there is no PostgresClass " + (allClasses ? "" : className + " ")
                    + "with a backup.objectStore; apply it first, or name another with --class");
        }

        var archives = new ArchiveImport(cluster, results, dryRun, terminal);
        Collection<Discovery.Entry> entries = archives.bestCopies();
        List<String> faults = new ArrayList<>();
        results.forEach(result -> faults.addAll(result.faults()));
        results.forEach(result -> result.warnings().forEach(warning -> terminal.note("warning: " + warning)));
        List<List<String>> rows = new ArrayList<>();
        entries.forEach(entry -> ClassSearch.attempt(
                entry.found().archive().tenant(), faults, () -> rows.add(archives.importIfNew(entry))));
        if (output.format != null) {
            terminal.objects(
                    output.format,
                    entries.stream().map(entry -> entry.found().archive()).toList());
        } else {
            terminal.table(List.of("NAME", "TENANT", "ENVIRONMENT", "FOLDER", "RESTORABLE", "RESULT"), rows.stream());
        }
        if (faults.isEmpty()) {
            warnOfKeysWithoutArchives(entries, terminal);
        }
        faults.stream().distinct().forEach(terminal::error);
        return faults.isEmpty() ? 0 : Terminal.ERROR;
    }

    private static @Nullable StoreConfig storeOf(PostgresClass postgresClass) {
        BackupConfig backup = postgresClass.getSpec().backup();
        return backup == null ? null : backup.objectStore();
    }

    private static @Nullable StoreConfig vaultOf(PostgresClass postgresClass) {
        BackupConfig backup = postgresClass.getSpec().backup();
        return backup == null || backup.vault() == null ? null : backup.vault().objectStore();
    }

    private List<List<StoreSearch.SearchScope>> scopes(StoreSearch search) {
        List<List<StoreSearch.SearchScope>> scopes = search.scopes(tenant);
        if (scopes.isEmpty()) {
            throw new Problem("the namespace " + operatorNamespace + " has no Secret that matches "
                    + String.join(", ", Stores.secretKeys(search.template()).keySet())
                    + (tenant == null ? "" : " for " + tenant));
        }
        searched.addAll(scopes);
        return scopes;
    }

    /** Only Tenants that exist are asked. A record in a store is not trusted to say where keys are sent. */
    private List<ClassSearch.Result> searchOwnStores(
            LiveView cluster, PostgresClass postgresClass, Map<String, Secret> secrets) {
        return cluster.client().resources(Tenant.class).list().getItems().stream()
                .filter(one -> (tenant == null || tenant.equals(one.name()))
                        && Unreadable.problem(one).isEmpty())
                .flatMap(one -> EnvironmentSettings.of(one).stream())
                .filter(environment -> environment.className().equals(postgresClass.name()) && !environment.ephemeral())
                .flatMap(environment -> searchOwnStore(cluster, postgresClass, environment, secrets).stream())
                .toList();
    }

    private Optional<ClassSearch.Result> searchOwnStore(
            LiveView cluster,
            PostgresClass postgresClass,
            EnvironmentSettings environment,
            Map<String, Secret> secrets) {
        BackupConfig own = environment.postgres().backup();
        if (own == null || (own.objectStore() == null && own.vault() == null)) {
            return Optional.empty();
        }
        var merged = new PostgresClass();
        merged.setMetadata(postgresClass.getMetadata());
        merged.setSpec(Json.as(Json.merge(postgresClass.getSpec(), Map.of("backup", own)), PostgresClass.Spec.class));
        StoreConfig store = storeOf(merged);
        StoreConfig vault = vaultOf(merged);
        if (store == null) {
            return Optional.empty();
        }
        var scope = new StoreSearch.SearchScope(environment.id().tenant(), environment.name());
        if (Stores.wouldExposeOperatorToken(store, storeOf(postgresClass))
                || (vault != null && Stores.wouldExposeOperatorToken(vault, vaultOf(postgresClass)))) {
            String warning = scope.tenant()
                    + " names a keyless store at an endpoint that its class does not, so your cloud identity is not sent there. Search it with a class that names that store";
            return Optional.of(new ClassSearch.Result(List.of(), List.of(), List.of(warning)));
        }
        return Optional.of(search(cluster, merged, secrets).run(any -> List.of(List.of(scope))));
    }

    private ClassSearch search(LiveView cluster, PostgresClass postgresClass, Map<String, Secret> secrets) {
        var buckets = new CloudBuckets(
                new CloudIdentity.Ambient(),
                Installation.from(Map.of()).inspectionTiming().timeout());
        List<Variable> variables = Optionals.orEmpty(
                requireNonNull(postgresClass.getSpec().backup()).sidecarEnv());
        return new ClassSearch(
                new Discovery(cluster, postgresClass, new Schemas(), Instant.now()),
                store -> new StoreSearch(toStore.apply(store), variables, secrets, buckets),
                store -> new StoreSearch(toVault.apply(store), variables, secrets, buckets));
    }

    /** A tenant's keys may be all that is left to show that it existed. */
    private void warnOfKeysWithoutArchives(Collection<Discovery.Entry> entries, Terminal terminal) {
        Set<String> found =
                entries.stream().map(entry -> entry.found().archive().tenant()).collect(Collectors.toSet());
        searched.stream()
                .map(candidates ->
                        candidates.stream().map(StoreSearch.SearchScope::tenant).toList())
                .filter(names -> !names.contains("") && names.stream().noneMatch(found::contains))
                .distinct()
                .forEach(
                        names -> terminal.note(
                                "warning: no archive of " + String.join(" or ", names)
                                        + " was found. If it has another class or a store of its own, apply its Tenant and add --all-classes. For an adopted folder or snapshots, import an export"));
    }
}
