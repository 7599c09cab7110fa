package com.example.tenant.k8s;

/** Something worth an Event. */
public record Notice(boolean warning, String reason, String message) {}
