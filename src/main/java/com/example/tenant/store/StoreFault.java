package com.example.tenant.store;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Messages;
import org.jspecify.annotations.Nullable;

/** Why a store could not be read or written. The message contains no secret. */
public final class StoreFault extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_DETAIL = 300;

    public enum Kind {
        DENIED("the store denied access"),
        THROTTLED("the store is throttling requests"),
        SERVER_ERROR("the store has an internal error"),
        TIMED_OUT("the store did not answer in time"),
        UNREACHABLE("cannot connect to the store"),
        UNTRUSTED("the store's certificate is not trusted; set endpointCA to its CA certificate"),
        NO_BUCKET("the bucket does not exist"),
        EXISTS("the file exists already"),
        FULL("the store is full"),
        COLD("the file is in cold storage"),
        NO_LISTING("the answer is not a complete listing of that folder; check endpointURL and any proxy"),
        MISCONFIGURED("the store's settings cannot be used"),
        TOO_LARGE("the folder is too large to inspect"),
        FAILED("a request to the store failed");

        private final String words;

        Kind(String words) {
            this.words = words;
        }

        /** Whether that is the message of a fault of this kind. */
        public boolean matches(String message) {
            return message.startsWith(words);
        }

        /** Whether the failure may end without anyone changing a setting. */
        boolean isTransient() {
            return isBusyResponse() || this == TIMED_OUT || this == UNREACHABLE;
        }

        /** Whether the failure is transient, and is itself proof that the store is reachable. */
        public boolean isBusyResponse() {
            return this == THROTTLED || this == SERVER_ERROR;
        }
    }

    private final Kind kind;

    public StoreFault(Kind kind, String detail) {
        super(kind.words + " (" + Messages.shortened(Messages.printable(detail), MAX_DETAIL) + ")", null, false, false);
        this.kind = kind;
    }

    /** The same fault, saying which of several stores it is of. */
    public StoreFault at(StoreConfig store) {
        return new StoreFault(kind, StoreLocation.of(store).url(), this);
    }

    private StoreFault(Kind kind, String store, StoreFault fault) {
        super(Messages.printable(store) + ": " + fault.getMessage(), null, false, false);
        this.kind = kind;
    }

    /** Passes on only the status and the error code, since a store's own message may repeat the credentials. */
    static StoreFault ofHttpResponse(int status, @Nullable String code) {
        Kind kind = switch (String.valueOf(code)) {
            case "NoSuchBucket", "ContainerNotFound", "notFound" -> Kind.NO_BUCKET;
            case "InvalidObjectState", "BlobArchived" -> Kind.COLD;
            case "BlobAlreadyExists" -> Kind.EXISTS;
            case "QuotaExceeded", "XMinioAdminBucketQuotaExceeded" -> Kind.FULL;
            default ->
                switch (status) {
                    case 412 -> Kind.EXISTS;
                    case 507 -> Kind.FULL;
                    case 401, 403 -> Kind.DENIED;
                    case 429, 503 -> Kind.THROTTLED;
                    case 500, 502 -> Kind.SERVER_ERROR;
                    case 408, 504 -> Kind.TIMED_OUT;
                    default -> Kind.FAILED;
                };
        };
        return new StoreFault(
                kind, "HTTP " + status + (code != null && code.matches("[A-Za-z]{1,48}") ? " " + code : ""));
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
