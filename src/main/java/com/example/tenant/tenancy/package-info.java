/** From resolved settings to a tenant's namespaces, access, quota and network rules. Pure. */
@NullMarked
package com.example.tenant.tenancy;

import org.jspecify.annotations.NullMarked;
