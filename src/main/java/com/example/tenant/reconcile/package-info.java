/** The order of the work on a Tenant, an environment and a database, its queues, and its metrics. */
@NullMarked
package com.example.tenant.reconcile;

import org.jspecify.annotations.NullMarked;
