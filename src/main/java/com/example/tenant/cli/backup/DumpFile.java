package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Writes to a hidden, owner-only file in the target's directory, and renames it once the dump is complete. */
final class DumpFile implements AutoCloseable {
    private final Path target;
    private final Path partial;
    private final FileChannel channel;
    private volatile @Nullable IOException failure;

    DumpFile(Path target) {
        this.target = target;
        if (Files.exists(target, java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
            throw new Problem(target + " exists already; name a new file");
        }
        try {
            partial =
                    Files.createTempFile(requireNonNull(target.toAbsolutePath().getParent()), ".dump-", ".partial");
            channel = FileChannel.open(partial, java.nio.file.StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new Problem(
                    "cannot create a file next to " + target + "; check that its directory exists and is writable");
        }
    }

    /** Remembers a failed write, such as on a full disk, because the Kubernetes client only logs it and continues. */
    OutputStream stream() {
        return new java.io.FilterOutputStream(java.nio.channels.Channels.newOutputStream(channel)) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                try {
                    out.write(bytes, offset, length);
                } catch (IOException e) {
                    failure = e;
                }
            }

            @Override
            public void write(int one) {
                write(new byte[] {(byte) one}, 0, 1);
            }
        };
    }

    /** Throws if any write has failed. */
    long size() throws IOException {
        IOException failed = failure;
        if (failed != null) {
            throw failed;
        }
        return Files.size(partial);
    }

    void finish() throws IOException {
        size();
        channel.force(true);
        channel.close();
        Files.move(partial, target);
    }

    @Override
    public void close() {
        try (channel) {
            Files.deleteIfExists(partial);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The checksum of the finished file. */
    String sha256() {
        try (var in = new DigestInputStream(Files.newInputStream(target), MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new Problem(target + " was written, and cannot be read back: " + Messages.cause(e));
        }
    }
}
