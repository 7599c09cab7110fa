package com.example.tenant.api;

/** The API group of this project's kinds. */
public final class Api {
    public static final String GROUP = "tenant.example.com";
    public static final String VERSION = "v1";
    /** The maximum length of a message in a status. */
    public static final int MAX_MESSAGE = 4096;

    private Api() {}
}
