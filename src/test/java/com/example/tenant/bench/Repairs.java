package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.Names;
import com.example.tenant.rig.Unchecked;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Deletes LimitRanges, and times each from the request until a watch shows it back. */
final class Repairs implements Watcher<LimitRange>, AutoCloseable {
    private final Fleet fleet;
    private final Semaphore added = new Semaphore(0);
    private final List<Long> millis = new ArrayList<>();
    private final Watch watch;
    private volatile String awaited;

    Repairs(Fleet fleet) {
        this.fleet = fleet;
        var all = fleet.rig.admin().limitRanges().inAnyNamespace();
        var firstPage = new ListOptionsBuilder().withLimit(Fleet.PAGE).build();
        this.watch = all.withResourceVersion(all.list(firstPage).getMetadata().getResourceVersion())
                .watch(this);
    }

    void time(String namespace) {
        awaited = namespace;
        long start = System.nanoTime();
        fleet.rig
                .admin()
                .limitRanges()
                .inNamespace(namespace)
                .withName(Names.LIMITS)
                .delete();
        assertThat(Unchecked.get(() -> added.tryAcquire(Fleet.TIMEOUTS.toSeconds(), TimeUnit.SECONDS)))
                .isTrue();
        millis.add((System.nanoTime() - start) / 1_000_000);
    }

    String summary() {
        List<Long> sorted = millis.stream().sorted().toList();
        return "longest %d ms, p99 %d ms, median %d ms, of %d"
                .formatted(
                        sorted.get(sorted.size() - 1),
                        sorted.get((int) Math.ceil(sorted.size() * 0.99) - 1),
                        sorted.get(sorted.size() / 2),
                        sorted.size());
    }

    @Override
    public void eventReceived(Watcher.Action action, LimitRange limits) {
        if (action == Watcher.Action.ADDED
                && limits.getMetadata().getNamespace().equals(awaited)) {
            added.release();
        }
    }

    @Override
    public void onClose(WatcherException cause) {
        throw new IllegalStateException("the watch ended", cause);
    }

    @Override
    public void close() {
        watch.close();
    }
}
