/** An archive's own life, which outlasts its database and its Tenant. */
@NullMarked
package com.example.tenant.archive;

import org.jspecify.annotations.NullMarked;
