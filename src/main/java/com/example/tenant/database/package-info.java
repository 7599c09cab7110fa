/** Builds a tenant's Cluster and the objects that belong to it, and checks their health. */
@NullMarked
package com.example.tenant.database;

import org.jspecify.annotations.NullMarked;
