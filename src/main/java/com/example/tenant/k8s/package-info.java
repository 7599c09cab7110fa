/** Caches, live reads, and the only code that applies or deletes objects. It knows nothing of tenants or databases. */
@NullMarked
package com.example.tenant.k8s;

import org.jspecify.annotations.NullMarked;
