/** The thin shell that talks to Kubernetes: caches, live evidence, one way to apply and one way to delete. */
@NullMarked
package com.example.tenant.kube;

import org.jspecify.annotations.NullMarked;
