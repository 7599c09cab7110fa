package com.example.tenant.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.utils.Md5Utils;

/** A multipart upload, or one request for a file of one part. A bucket with Object Lock requires the checksums. */
final class S3Upload implements Upload {
    private static final String ANY_FILE = "*";

    private final S3Client client;
    private final String bucket;
    private final String key;
    private final @Nullable String encryption;
    private final List<CompletedPart> parts = new ArrayList<>();
    private @Nullable String id;

    S3Upload(S3Client client, String bucket, String key, @Nullable String encryption) {
        this.client = client;
        this.bucket = bucket;
        this.key = key;
        this.encryption = encryption;
    }

    @Override
    public void part(byte[] bytes, int length) {
        if (id == null) {
            id = client.createMultipartUpload(
                            request -> request.bucket(bucket).key(key).serverSideEncryption(encryption))
                    .uploadId();
        }
        int number = parts.size() + 1;
        String tag = client.uploadPart(
                        request -> request.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .partNumber(number)
                                .contentMD5(md5(bytes, length)),
                        body(bytes, length))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
    }

    @Override
    public void finish(byte[] bytes, int length) {
        if (id == null) {
            client.putObject(
                    request -> request.bucket(bucket)
                            .key(key)
                            .ifNoneMatch(ANY_FILE)
                            .serverSideEncryption(encryption)
                            .contentMD5(md5(bytes, length)),
                    body(bytes, length));
            return;
        }
        part(bytes, length);
        client.completeMultipartUpload(request -> request.bucket(bucket)
                .key(key)
                .uploadId(id)
                .ifNoneMatch(ANY_FILE)
                .multipartUpload(upload -> upload.parts(parts)));
    }

    @Override
    public void abort() {
        if (id != null) {
            client.abortMultipartUpload(
                    request -> request.bucket(bucket).key(key).uploadId(id));
        }
    }

    private static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    private static String md5(byte[] bytes, int length) {
        try {
            return Md5Utils.md5AsBase64(new ByteArrayInputStream(bytes, 0, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
