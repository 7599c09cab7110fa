/**
 * What a tenant's users see and request in their namespace. A DatabaseCopy specifies only a time and a ttl. The
 * namespace's labels, which those users cannot write, decide whose data it gets.
 */
@NullMarked
package com.example.tenant.selfservice;

import org.jspecify.annotations.NullMarked;
