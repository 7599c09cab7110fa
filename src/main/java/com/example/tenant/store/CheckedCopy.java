package com.example.tenant.store;

import com.example.tenant.util.Messages;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Copies one file in a single pass. Its last part is sent only after its check, so a damaged file never arrives. */
public final class CheckedCopy extends InputStream {
    private static final int MIB = 1 << 20;
    private static final int SMALLEST_PART = 5 * MIB;
    private static final int LARGEST_PART = 12 * MIB;

    /** Most compressed segments are smaller, and take one request. */
    private static final int LARGEST_WHOLE = 8 * MIB;

    private static final int MOST_PARTS = 10_000;

    private final InputStream source;
    private final Upload upload;
    private final byte[] part;
    private long unread;
    private int filled;
    private int position;

    private CheckedCopy(InputStream source, long size, int partSize, Upload upload) {
        this.source = source;
        this.upload = upload;
        this.unread = size;
        this.part = new byte[(int) (size <= LARGEST_WHOLE ? size : partSize)];
    }

    /**
     * Returns what is wrong with the file, or empty if the target now has a file of that name. Throws a {@link StoreFault}
     * if a store fails or the file changes meanwhile, and a {@link CancellationException} if a bucket's guard does.
     *
     * @param file as {@link BarmanFolder#list} gave it
     */
    public static Optional<String> copy(BarmanFolder from, BarmanFolder to, StoredFile file, FileCheck check) {
        long partSize = Math.max(SMALLEST_PART, (file.size() / MOST_PARTS / MIB + 1) * MIB);
        if (file.size() == 0 || partSize > LARGEST_PART || file.cold()) {
            return Optional.of(
                    file.cold() ? "is in cold storage" : file.size() == 0 ? "is empty" : "is too large to be copied");
        }
        Upload upload = to.bucket().create(to.serverName() + "/" + file.key());
        boolean stored = false;
        try (InputStream source =
                from.bucket().open(from.serverName() + "/" + file.key(), 0).orElseThrow(CheckedCopy::changed)) {
            var copy = new CheckedCopy(source, file.size(), (int) partSize, upload);
            check.read(copy);
            copy.finish();
            stored = true;
            return Optional.empty();
        } catch (StoreFault fault) {
            if (fault.kind() != StoreFault.Kind.EXISTS) {
                throw fault;
            }
            return Optional.empty();
        } catch (CancellationException stopped) {
            throw stopped;
        } catch (IOException | RuntimeException e) {
            return Optional.of("is corrupt: " + (e instanceof EOFException ? "it is cut short" : Messages.cause(e)));
        } finally {
            if (!stored) {
                upload.abort();
            }
        }
    }

    private static StoreFault changed() {
        return new StoreFault(StoreFault.Kind.FAILED, "a file changed or went while it was copied");
    }

    /** Sends the part that has been checked, and reads the next. False at the end, whose part is kept back. */
    private boolean nextPart() throws IOException {
        if (unread == 0) {
            return false;
        }
        if (filled > 0) {
            upload.part(part, filled);
        }
        filled = (int) Math.min(unread, part.length);
        if (source.readNBytes(part, 0, filled) < filled) {
            throw changed();
        }
        unread -= filled;
        position = 0;
        return true;
    }

    private void finish() throws IOException {
        if (read() >= 0) {
            throw new IOException("other bytes follow its end");
        }
        if (source.read() >= 0) {
            throw changed();
        }
        upload.finish(part, filled);
    }

    @Override
    public int read() throws IOException {
        return position < filled || nextPart() ? part[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && position == filled && !nextPart()) {
            return -1;
        }
        int count = Math.min(length, filled - position);
        System.arraycopy(part, position, into, offset, count);
        position += count;
        return count;
    }

    /** gzip looks for a further stream only while this is above zero. */
    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, unread + filled - position);
    }
}
