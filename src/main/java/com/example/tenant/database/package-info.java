/** The Cluster, what runs on it, and their health. */
@NullMarked
package com.example.tenant.database;

import org.jspecify.annotations.NullMarked;
