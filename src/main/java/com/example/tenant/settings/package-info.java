/** What a Tenant, its class and the installation ask for, with defaults applied, and schedules. */
@NullMarked
package com.example.tenant.settings;

import org.jspecify.annotations.NullMarked;
