/**
 * Copying an archive's folder to a vault or to its next store, reading it from there, and deciding what each location
 * keeps. The classes that copy or serve bytes run only in worker pods.
 */
@NullMarked
package com.example.tenant.vault;

import org.jspecify.annotations.NullMarked;
