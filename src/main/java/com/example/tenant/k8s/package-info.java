/** Caches, live reads, one way to apply and one way to delete. It knows nothing of tenants or databases. */
@NullMarked
package com.example.tenant.k8s;

import org.jspecify.annotations.NullMarked;
