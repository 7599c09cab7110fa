package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.FoundArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the TenantArchives that a search has found. Of a folder that several stores have, it takes the latest copy. */
record ArchiveImport(LiveView cluster, List<ClassSearch.Result> results, boolean dryRun, Terminal terminal) {
    /** One entry for each folder. */
    Collection<Discovery.Entry> bestCopies() {
        Map<List<String>, Discovery.Entry> byFolder = new LinkedHashMap<>();
        results.stream()
                .flatMap(result -> result.entries().stream())
                .forEach(entry ->
                        byFolder.merge(entry.folder(), entry, BinaryOperator.maxBy(Discovery.Entry.WORST_FIRST)));
        return byFolder.values();
    }

    /** Returns the entry's row of the table. */
    List<String> importIfNew(Discovery.Entry entry) {
        FoundArchive found = entry.found();
        ArchiveSpec spec = found.archive().getSpec();
        String name = requireNonNullElse(entry.known(), found.archive().name());
        String result = entry.known() == null ? create(found) : preferLaterCopy(name, entry);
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
                result);
    }

    private String create(FoundArchive found) {
        if (dryRun) {
            return "new";
        }
        cluster.client().resource(found.archive()).create();
        return "imported";
    }

    /** An earlier search may have imported the copy that a move left behind. Only reading both shows which is later. */
    private String preferLaterCopy(String name, Discovery.Entry entry) {
        TenantArchive known = cluster.find(TenantArchive.class, name).orElse(null);
        if (known == null
                || MetadataKeys.annotation(known, MetadataKeys.DISCOVERED) == null
                || known.getSpec().erasingOrErased()
                || StoreLocation.same(known.getSpec().objectStore(), storeOf(entry))) {
            return "known";
        }
        StoreConfig current = known.getSpec().objectStore();
        Discovery.Entry inCurrent = copyIn(current, entry).orElse(null);
        if (inCurrent == null) {
            terminal.note("warning: " + name + " stays in " + StoreLocation.describe(current)
                    + ", where this search did not read it. The backups listed are those of another copy, in "
                    + StoreLocation.describe(storeOf(entry))
                    + ". To compare the two, search both stores with --all-classes");
            return "known";
        }
        if (!inCurrent.until().isBefore(entry.until())) {
            return "known";
        }
        if (!dryRun) {
            cluster.client()
                    .resource(Archives.withSpec(known, known.getSpec().withObjectStore(storeOf(entry))))
                    .update();
        }
        return "later copy";
    }

    /** A result with warnings may have only what the vault has, which can be behind the store. */
    private Optional<Discovery.Entry> copyIn(@Nullable StoreConfig store, Discovery.Entry of) {
        return results.stream()
                .filter(result -> result.warnings().isEmpty())
                .flatMap(result -> result.entries().stream())
                .filter(entry -> entry.folder().equals(of.folder()) && StoreLocation.same(store, storeOf(entry)))
                .max(Discovery.Entry.WORST_FIRST);
    }

    private static @Nullable StoreConfig storeOf(Discovery.Entry entry) {
        return entry.found().archive().getSpec().objectStore();
    }
}
