/**
 * What a tenant's own people see and ask for in their namespace. A DatabaseCopy gives a time and a ttl, and nothing else:
 * whose data it gets follows from the namespace's labels, which they cannot write.
 */
@NullMarked
package com.example.tenant.selfservice;

import org.jspecify.annotations.NullMarked;
