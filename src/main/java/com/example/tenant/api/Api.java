package com.example.tenant.api;

/** The API group of this project's kinds. */
public final class Api {
    public static final String GROUP = "tenant.example.com";
    public static final String VERSION = "v1";
    /** The longest message that a status may hold. */
    public static final int MAX_MESSAGE = 4096;

    private Api() {}
}
