/**
 * No volume is destroyed until its data has been restored from a backup, or its owner's time for it has run out.
 *
 * <p>The argument, in reading order:
 *
 * <ol>
 *   <li>{@code plan.RemovalPlan} says what is asked to go. Past the point of no return it reads only the record.
 *   <li>{@code gate.RemovalScope} sorts all that would go along into databases with an archive, and the rest. The rest
 *       blocks, and so does anything that could not be read.
 *   <li>{@code gate.BackupVerdict} has the rules that a backup must meet to count. The last goes by what is in the
 *       store, and {@code gate.StoreCheck} has that inspected anew before the seal and before the deletion.
 *   <li>{@code gate.DatabaseGate} takes each database to such a backup, and {@code gate.CleanStop} reads from the stopped database that the archive has every commit after it. {@code gate.Sealing}
 *       makes that backup outlive the removal, and writes it into the archive.
 *   <li>{@code gate.Gate} passes the point of no return once every database is sealed, and goes on judging steps 2 to 4
 *       before each deletion. {@code gate.VolumeRetention} records the volumes that stay and sets them to Retain. Only then does {@code gate.Teardown} give a {@code gate.Clearance} for each object.
 *   <li>{@code execute.RemovalStep} reads the evidence from the API server before each decision. {@code k8s.Remover}
 *       deletes nothing that holds data without a clearance, and names the UID that was cleared.
 *   <li>{@code release.ReleaseRules} says when a retained volume may go, which for a database's is once {@code drill.VerificationStep} has restored its archive. {@code release.ReleaseGate} gives the clearance.
 * </ol>
 *
 * <p>Two other classes give clearances, neither for a volume of a tenant: {@code gate.BackupRetention} for expired
 * backups, and {@code gate.ScratchClearances} for what a restore or a DatabaseCopy made for itself. A copy is no
 * part of the evidence, and {@code cnpg.CopyClusters} says what counts as one. Everyone but the operator is held back by
 * admission policies, which {@code execute.GuardCheck} watches.
 *
 * <p>The backups themselves go only through a third gate, in {@code erasure}.
 */
@NullMarked
package com.example.tenant.removal;

import org.jspecify.annotations.NullMarked;
