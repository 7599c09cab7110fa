/**
 * The gate for erasing backups. Like the removal gate, it decides from its arguments alone.
 *
 * <ol>
 *   <li>{@code ExpirySchedule} says whether an archive is due: it has ended, it has a date and no hold, and warning was
 *       given long enough ago by both the operator's clock and the API server's.
 *   <li>{@code ErasureRules} has the other rules that block an erasure. {@code Readers} finds who needs the archive.
 *   <li>{@code ErasureGate} checks both before every step. It first records each object in the archive, gives a
 *       clearance for it at a later step, and reports Erased only once it has seen that nothing is left.
 *   <li>{@code WalExpiry} gives the clearance for the WAL of a live archive that no snapshot needs.
 *   <li>{@code LocationExpiry} gives those for what a vault's retention has expired, and for a former location.
 * </ol>
 */
@NullMarked
package com.example.tenant.removal.erasure;

import org.jspecify.annotations.NullMarked;
