/** Builds and applies a tenant's namespaces, RoleBindings, quotas and network policies. */
@NullMarked
package com.example.tenant.tenancy;

import org.jspecify.annotations.NullMarked;
