package com.example.tenant.store;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.EmptyContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.services.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A resumable upload. The SDK's uploader reads from a stream, and this one is handed its parts. Cloud Storage drops an upload that is never finished after a week. */
final class GoogleUpload implements Upload {
    private static final int RESUME_INCOMPLETE = 308;

    private final Storage storage;
    private final GenericUrl start;
    private @Nullable GenericUrl session;
    private long sent;

    GoogleUpload(Storage storage, String bucket, String name) {
        this.storage = storage;
        start = new GenericUrl(storage.getRootUrl() + "upload/" + storage.getServicePath() + "b/" + bucket + "/o")
                .set("uploadType", "resumable")
                .set("name", name)
                .set("ifGenerationMatch", 0);
    }

    @Override
    public void part(byte[] bytes, int length) {
        send(bytes, length, false);
    }

    @Override
    public void finish(byte[] bytes, int length) {
        send(bytes, length, true);
    }

    private void send(byte[] bytes, int length, boolean last) {
        try {
            if (session == null) {
                HttpResponse begun = storage.getRequestFactory()
                        .buildPostRequest(start, new EmptyContent())
                        .execute();
                session = new GenericUrl(begun.getHeaders().getLocation());
                begun.ignore();
            }
            long end = sent + length;
            HttpRequest request = storage.getRequestFactory()
                    .buildPutRequest(session, new ByteArrayContent("application/octet-stream", bytes, 0, length))
                    .setFollowRedirects(false)
                    .setThrowExceptionOnExecuteError(false);
            request.getHeaders().setContentRange("bytes " + sent + "-" + (end - 1) + "/" + (last ? end : "*"));
            HttpResponse answer = request.execute();
            answer.ignore();
            boolean stored = last
                    ? answer.isSuccessStatusCode()
                    : answer.getStatusCode() == RESUME_INCOMPLETE
                            && ("bytes=0-" + (end - 1))
                                    .equals(answer.getHeaders().getRange());
            if (!stored) {
                throw StoreFault.ofHttpResponse(answer.getStatusCode(), null);
            }
            sent = end;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
