package com.example.tenant.store;

import com.example.tenant.api.WalPosition;
import com.example.tenant.util.Messages;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;
import java.util.TreeSet;

/** Finds where the WAL in a folder ends. */
public record WalEnd(BarmanFolder folder) {
    /** No WAL record is longer than 1 GiB. */
    private static final int LONGEST_RECORD = 1 << 30;

    /**
     * The position of the last complete WAL record up to the end of this segment. Throws an
     * {@link IllegalArgumentException} that names the segment if one cannot be replayed.
     */
    public WalPosition lastRecordUpTo(WalSegment last, int segmentSize) {
        for (long back = 0; back <= Math.min(last.number(), LONGEST_RECORD / segmentSize); back++) {
            var segment = new WalSegment(last.timeline(), last.number() - back);
            OptionalLong found = lastRecordIn(segment, segmentSize);
            if (found.isPresent()) {
                return new WalPosition(segment.name(segmentSize), WalSegment.lsnText(found.getAsLong()));
            }
        }
        throw new IllegalArgumentException(
                "the WAL segment " + last.name(segmentSize) + " is corrupt: no record ends in it");
    }

    private OptionalLong lastRecordIn(WalSegment segment, int segmentSize) {
        String name = segment.name(segmentSize);
        String key = "wals/" + name.substring(0, 16) + "/" + name;
        var suffixes = new TreeSet<String>();
        folder.list("wals/" + name.substring(0, 16) + "/", file -> {
            if (file.key().startsWith(key)
                    && BarmanNames.SEGMENT.matcher(file.key()).matches()) {
                suffixes.add(file.key().substring(key.length()));
            }
        });
        if (suffixes.isEmpty()) {
            throw new IllegalArgumentException("the WAL segment " + name + " is missing");
        }
        // Barman prefers a compressed file to an uncompressed one.
        try (InputStream stored = folder.bucket()
                        .open(folder.serverName() + "/" + key + suffixes.last(), 0)
                        .orElseGet(InputStream::nullInputStream);
                InputStream in = Compression.decompressed(suffixes.last(), stored)) {
            return new WalRecords(in, segment.number() * segmentSize, segmentSize).last();
        } catch (StoreFault notRead) {
            throw notRead;
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "the WAL segment " + name + " is corrupt: "
                            + (e instanceof EOFException ? "it is cut short" : Messages.cause(e)),
                    e);
        }
    }
}
