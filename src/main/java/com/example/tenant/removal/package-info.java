/**
 * A volume is destroyed only after a restore has proved its backup, or after the time that its owner set has run out.
 *
 * <p>How that is ensured, in reading order:
 *
 * <ol>
 *   <li>{@code plan.RemovalPlan} says what is to be removed. After the point of no return it reads only the record.
 *   <li>{@code gate.RemovalScope} finds the databases that would be deleted and have an archive. Any other database or
 *       database volume blocks the removal, and so does anything that could not be read.
 *   <li>{@code gate.BackupVerdict} has the rules for a valid backup. Some check the store's contents, so
 *       {@code gate.StoreCheck} requires a new inspection before the seal and before the deletion.
 *   <li>{@code gate.DatabaseGate} gets a valid backup of each database. {@code gate.CleanStop} stops the database and
 *       checks that every later commit is archived. {@code gate.Sealing} makes the backup outlive the removal, and
 *       records it in the archive.
 *   <li>{@code gate.Gate} passes the point of no return once every database is sealed, and repeats steps 2 to 4 before
 *       each deletion. {@code gate.VolumeRetention} records the volumes that stay and sets them to Retain. Only then
 *       does {@code gate.Teardown} give a {@code gate.Clearance} for each object.
 *   <li>{@code execute.RemovalStep} reads the evidence from the API server before each decision. {@code k8s.Remover}
 *       deletes an object that contains data only with a clearance, and only by the UID that was cleared.
 *   <li>{@code release.ReleaseRules} says when a retained volume may be deleted: for a database's volume, after
 *       {@code drill.VerificationStep} has restored its archive. {@code release.ReleaseGate} gives the clearance.
 * </ol>
 *
 * <p>Two other classes give clearances, neither for a volume of a tenant: {@code gate.BackupRetention} for expired
 * backups, and {@code gate.ScratchClearances} for the temporary objects of a restore or a DatabaseCopy. The evidence
 * leaves out copies, as {@code cnpg.CopyClusters} defines them. Admission policies refuse these deletions to everyone
 * but the operator, and {@code execute.GuardCheck} reports when they are missing.
 *
 * <p>The backups themselves are deleted only through a third gate, in {@code erasure}.
 */
@NullMarked
package com.example.tenant.removal;

import org.jspecify.annotations.NullMarked;
