package com.example.tenant.k8s;

/** The content of an Event. */
public record Notice(boolean warning, String reason, String message) {}
