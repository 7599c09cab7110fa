package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Searches the first store and the vault of one class, and collects what could not be read. */
final class ClassSearch {
    private final Discovery discovery;
    private final BackupConfig backup;
    private final Function<StoreConfig, StoreSearch> first;
    private final Function<StoreConfig, StoreSearch> vault;

    /** @param faults what could not be read. {@code warnings} has those that the vault makes up for */
    record Result(List<Discovery.Entry> entries, List<String> faults, List<String> warnings) {}

    ClassSearch(
            Discovery discovery, Function<StoreConfig, StoreSearch> first, Function<StoreConfig, StoreSearch> vault) {
        this.discovery = discovery;
        this.backup = requireNonNull(discovery.postgresClass().getSpec().backup());
        this.first = first;
        this.vault = vault;
    }

    /** {@code scopes} gives the parts of a store to search. */
    Result run(Function<StoreSearch, List<List<StoreSearch.SearchScope>>> scopes) {
        List<String> faults = new ArrayList<>();
        List<Discovery.Entry> inStore = searchAll(first.apply(requireNonNull(backup.objectStore())), scopes, faults);
        StoreConfig second = backup.vault() == null ? null : backup.vault().objectStore();
        List<String> ofVault = new ArrayList<>();
        List<Discovery.Entry> inVault = second == null ? List.of() : searchAll(vault.apply(second), scopes, ofVault);
        List<Discovery.Entry> entries = Discovery.merged(inStore, inVault);
        if (!inVault.isEmpty() && ofVault.isEmpty()) {
            // The vault is there for the day when the first store is not.
            return new Result(
                    entries,
                    List.of(),
                    faults.stream()
                            .map(fault ->
                                    "the first store was not read, so only the vault's archives are found: " + fault)
                            .toList());
        }
        ofVault.forEach(fault -> faults.add("in the vault: " + fault));
        return new Result(entries, faults, List.of());
    }

    private List<Discovery.Entry> searchAll(
            StoreSearch search,
            Function<StoreSearch, List<List<StoreSearch.SearchScope>>> scopes,
            List<String> faults) {
        List<Discovery.Entry> entries = new ArrayList<>();
        attempt("", faults, () -> {
            for (List<StoreSearch.SearchScope> candidates : scopes.apply(search)) {
                int before = entries.size();
                List<String> ofCandidates = new ArrayList<>();
                candidates.forEach(scope ->
                        attempt(scope.tenant(), ofCandidates, () -> searchScope(search, scope, entries, ofCandidates)));
                // A Secret's name can match several tenant/environment pairs. If one works, ignore the others' errors.
                if (candidates.size() == 1 || entries.size() == before) {
                    faults.addAll(ofCandidates);
                }
            }
        });
        return entries;
    }

    private void searchScope(
            StoreSearch search, StoreSearch.SearchScope scope, List<Discovery.Entry> entries, List<String> faults) {
        try (Bucket bucket = search.open(scope)) {
            StoreSearch.environments(bucket, scope).stream()
                    .collect(Collectors.groupingBy(
                            StoreSearch.SearchScope::tenant,
                            TreeMap::new,
                            Collectors.mapping(StoreSearch.SearchScope::environment, Collectors.toList())))
                    .forEach((name, environments) ->
                            attempt(name, faults, () -> entries.addAll(discovery.of(bucket, name, environments))));
        }
    }

    /** Records an error and continues, so that one tenant's error does not hide the other tenants' archives. */
    static void attempt(String tenant, List<String> faults, Runnable part) {
        try {
            part.run();
        } catch (StoreFault | Problem | KubernetesClientException e) {
            faults.add((tenant.isEmpty() ? "" : tenant + ": ") + Messages.cause(e));
        }
    }
}
