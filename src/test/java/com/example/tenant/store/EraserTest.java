package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Erasure;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraserTest {
    private final MemoryBucket bucket = new MemoryBucket();

    record Whole(String serverName) implements ErasePermit {
        @Override
        public StoreConfig store() {
            return LocalStore.s3("http://127.0.0.1", "s3://backups");
        }

        @Override
        public Predicate<String> expired() {
            return null;
        }

        @Override
        public String walBefore() {
            return null;
        }
    }

    /** Returns the outcome at which it could get no further. */
    static Eraser.Outcome eraseAll(Bucket bucket, String serverName) {
        Eraser.Outcome outcome = null;
        do {
            outcome = Eraser.erase(bucket, new Whole(serverName)).after(outcome);
        } while (!outcome.empty() && !outcome.stuck());
        return outcome;
    }

    @Test
    void oneCallTakesOneBatchAndTheRecordGoesLast() {
        bucket.segments(1, 1, Eraser.BATCH + 5).base(1, 1, 1);
        bucket.put("db/archive.json", "{}");
        Eraser.erase(bucket, new Whole("db"));
        assertThat(bucket.files).hasSize(8);
        Eraser.erase(bucket, new Whole("db"));
        assertThat(bucket.files).containsOnlyKeys("db/archive.json");
        assertThat(eraseAll(bucket, "db").empty()).isTrue();
        assertThat(bucket.files).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "db/base", "/", "../rival"})
    void aServerNameThatIsNotOneFolderErasesNothing(String serverName) {
        bucket.segments(1, 1, 2);
        assertThatThrownBy(() -> eraseAll(bucket, serverName)).hasMessageContaining("not the name of one folder");
        assertThat(bucket.files).hasSize(2);
    }

    @Test
    void onlyThisServersOwnFilesGoAndTheOthersAreCounted() {
        bucket.segments(1, 1, 2).base(1, 1, 1);
        List<String> others = List.of(
                "db/../rival/data.tar",
                "db/base/wals/00000002.history",
                "db/notes.txt",
                "db/rival/base/20260301T000000/data.tar",
                "db/rival/wals/00000002.history");
        others.forEach(key -> bucket.put(key, "rows"));

        assertThat(eraseAll(bucket, "db").seen().others()).isEqualTo(new Erasure.OtherFiles(5, "db/../rival/data.tar"));
        assertThat(bucket.files).containsOnlyKeys(others);
    }

    @Test
    void nothingGoesWhileAHoldIsMarkedInTheFolder() {
        bucket.segments(1, 1, 2).put("db/holds/case", "a court");

        assertThat(eraseAll(bucket, "db").refusal()).isEqualTo("it is held by case");
        assertThat(bucket.files).hasSize(3);
    }

    @Test
    void aStoreThatOnlySaysThatItDeletedIsFoundOut() {
        bucket.put("db/archive.json", "{}");
        Eraser.Outcome first = Eraser.erase(bucket, new Whole("db"));
        bucket.put("db/archive.json", "{}");
        Eraser.Outcome second = Eraser.erase(bucket, new Whole("db")).after(first);
        assertThat(second.refusal()).contains("still lists");
        bucket.put("db/archive.json", "{}");
        assertThat(List.of(second, Eraser.erase(bucket, new Whole("db")).after(second)))
                .allMatch(Eraser.Outcome::stuck);
    }

    @Test
    void softDeletedFilesAreReportedAndHoldUpNoOthers() {
        bucket.softDeleted.addAll(bucket.segments(1, 1, Eraser.BATCH).files.keySet());
        bucket.segments(2, 1, 5).put("db/archive.json", "{}");
        assertThat(eraseAll(bucket, "db").refusal()).contains("soft delete");
        assertThat(bucket.files.keySet()).isEqualTo(bucket.softDeleted);
    }
}
