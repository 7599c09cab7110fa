package com.example.tenant.k8s;

import com.example.tenant.util.Reason;

/** The content of an Event. */
public record Notice(boolean warning, Reason reason, String message) {}
