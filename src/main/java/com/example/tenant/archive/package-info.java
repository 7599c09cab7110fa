/** TenantArchives, which outlast their database and their Tenant: specs, inspections, holds and retained data. */
@NullMarked
package com.example.tenant.archive;

import org.jspecify.annotations.NullMarked;
