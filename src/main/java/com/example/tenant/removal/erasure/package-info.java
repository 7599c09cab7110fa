/**
 * The gate for erasing backups. Like the first, it follows from its arguments alone.
 *
 * <ol>
 *   <li>{@code ExpirySchedule} says whether an archive is due: it has ended, it has a date and no hold, and warning was
 *       given long enough ago by both the operator's clock and the API server's.
 *   <li>{@code ErasureRules} has all else that keeps a due archive. {@code Readers} finds who reads it or is about to.
 *   <li>{@code ErasureGate} asks both before every step. It names each thing in the archive's record first, gives a
 *       clearance for it at a later step, and says Erased only once it has seen that nothing is left.
 *   <li>{@code WalExpiry} clears the WAL of a live archive that no snapshot needs.
 * </ol>
 */
@NullMarked
package com.example.tenant.removal.erasure;

import org.jspecify.annotations.NullMarked;
