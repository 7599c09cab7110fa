{{- if .Values.guard.enabled }}
{{- range (tpl (.Files.Get "files/guard.yaml") . | fromYaml).policies }}
{{ include "guard" (set . "operatorNamespace" $.Release.Namespace) }}
---
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "tenants" | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [tenant.example.com], apiVersions: ["*"], operations: [DELETE], resources: [tenants]}
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
  validations:
    - expression: >-
        !oldObject.spec.environments.exists(e,
        e.?deletion.?protected.orValue(oldObject.spec.?deletion.?protected.orValue(false)))
      reason: Forbidden
      message: "this Tenant is protected: first set deletion.protected to false, in the Tenant and its environments"
    - expression: >-
        (request.options.?propagationPolicy.orValue('') != 'Orphan' && !request.options.?orphanDependents.orValue(false)) ||
        oldObject.spec.environments.all(e,
        e.?deletion.?policy.orValue(oldObject.spec.?deletion.?policy.orValue('Delete')) == 'Retain')
      reason: Forbidden
      message: "--cascade=orphan would not keep this Tenant's namespaces: set deletion.policy to Retain, then delete it"
---
{{ include "guard.binding" "tenants" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "operations" | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [tenant.example.com], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: [databaseoperations]}
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:tenant-operator'
  validations:
    # One that has ended is only history, which a backup of the cluster may bring back.
    - expression: >-
        [object, oldObject].all(one, one == null || one.status.phase in ['Succeeded', 'Failed', 'Cancelled']) ||
        (object != null && oldObject != null && object.spec == oldObject.spec && object.status == oldObject.status) ||
        authorizer.group('tenant.example.com').resource('tenants').check('allow-delete').allowed() &&
        oldObject != null && oldObject.metadata.?annotations[?'tenant.example.com/allow-delete'].orValue('') == 'true'
      reason: Forbidden
      message: only the operator writes a DatabaseOperation that is under way; to call it off, take its request out of the Tenant
---
{{ include "guard.binding" "operations" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "erasure" | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [tenant.example.com], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: [tenantarchives]}
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:tenant-operator'
  variables:
    - name: may
      expression: authorizer.group('tenant.example.com').resource('tenantarchives').name(request.name).check('erase').allowed()
    - name: old
      expression: "oldObject == null ? dyn({'metadata': dyn({}), 'spec': dyn({})}) : oldObject"
    - name: new
      expression: "object == null ? dyn({'metadata': dyn({}), 'spec': dyn({})}) : object"
    - name: oldAudit
      expression: variables.old.?status.?audit.orValue([])
    - name: newAudit
      expression: variables.new.?status.?audit.orValue([])
  validations:
    - expression: variables.old.spec.?holds.orValue([]).all(hold, hold in variables.new.spec.?holds.orValue([])) || variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can lift or change a hold, or delete an archive that has one
    - expression: >-
        !has(variables.new.spec.eraseAfter) || (has(variables.old.spec.eraseAfter) &&
        (variables.new.spec.eraseAfter == variables.old.spec.eraseAfter ||
        timestamp(variables.new.spec.eraseAfter) >= timestamp(variables.old.spec.eraseAfter))) || variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can set eraseAfter or bring it forward; anyone who may edit the archive can put it off
    # Each of these would cut a warning short, aim an erasure at something else, or falsify the record of one.
    - expression: >-
        object == null ||
        ([optional.none(), variables.old.metadata.?annotations[?'tenant.example.com/erase-now']].exists(same,
        same == variables.new.metadata.?annotations[?'tenant.example.com/erase-now']) &&
        [optional.none(), variables.old.?status.?expiry].exists(same, same == variables.new.?status.?expiry) &&
        variables.new.spec.?erasure == variables.old.spec.?erasure &&
        (oldObject == null || variables.new.?status.?holds == variables.old.?status.?holds) &&
        (!has(variables.new.spec.eraseAfter) ||
        (variables.new.spec.?objectStore.?destinationPath == variables.old.spec.?objectStore.?destinationPath &&
        variables.new.spec.?objectStore.?endpointURL == variables.old.spec.?objectStore.?endpointURL &&
        variables.new.spec.?createdAt == variables.old.spec.?createdAt &&
        variables.new.spec.?lostAt == variables.old.spec.?lostAt &&
        variables.new.spec.?seal == variables.old.spec.?seal))) || variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can erase without warning, or change what an erasure takes or recorded
    # Each of these would have a retained volume destroyed sooner.
    - expression: >-
        object == null ||
        ([optional.none(), variables.old.metadata.?annotations[?'tenant.example.com/destroy-volumes']].exists(same,
        same == variables.new.metadata.?annotations[?'tenant.example.com/destroy-volumes']) &&
        (oldObject == null ||
        (variables.new.spec.?retained == variables.old.spec.?retained &&
        [optional.none(), variables.old.?status.?verification].exists(same, same == variables.new.?status.?verification) &&
        (!has(variables.old.spec.retained) ||
        (variables.new.spec.?seal == variables.old.spec.?seal &&
        variables.new.spec.?objectStore.?destinationPath == variables.old.spec.?objectStore.?destinationPath))))) ||
        variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can give up a retained volume, or change what its release goes by
    # Each of these would lift a hold in the store, or get an erasure past its doubts.
    - expression: >-
        object == null ||
        (['tenant.example.com/take-over', 'tenant.example.com/files-gone'].all(key,
        [optional.none(), variables.old.metadata.?annotations[?key]].exists(same, same == variables.new.metadata.?annotations[?key])) &&
        [optional.none(), variables.old.?status.?inspection.?holdMarks].exists(same, same == variables.new.?status.?inspection.?holdMarks) &&
        (oldObject == null ? !variables.new.?status.?holds.orValue([]).exists(hold, has(hold.releasedAt) ||
        !variables.new.spec.?holds.orValue([]).exists(own, own.name == hold.name)) :
        variables.new.spec.?installation == variables.old.spec.?installation)) || variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can take an archive over, say that its files have gone, or change the marks of its holds
    # Each of these would erase a location, cut a retention's warning short, or let planted files into a vault.
    - expression: >-
        object == null || oldObject == null ||
        (variables.new.spec.?locations == variables.old.spec.?locations &&
        variables.new.spec.?retention == variables.old.spec.?retention &&
        variables.new.spec.?move == variables.old.spec.?move &&
        variables.new.?status.?locations == variables.old.?status.?locations &&
        variables.new.?status.?retention == variables.old.?status.?retention &&
        variables.new.?status.?reported == variables.old.?status.?reported) || variables.may
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can change an archive's locations, retention or move
    - expression: >-
        object == null || oldObject != null || variables.may ||
        (!variables.new.spec.?locations.orValue([]).exists(location, has(location.eraseAfter)) &&
        !variables.new.?status.?locations.hasValue() && !variables.new.?status.?retention.hasValue() &&
        !variables.new.?status.?reported.hasValue())
      reason: Forbidden
      message: only someone with the verb erase on tenantarchives can create an archive whose locations have a date or a status
    # A backup of the cluster brings a whole record back, so whoever may erase can create one.
    - expression: >-
        object == null || (oldObject == null && variables.may) || variables.newAudit == variables.oldAudit ||
        (variables.oldAudit.all(entry, entry in variables.newAudit) &&
        variables.newAudit.all(entry, entry.?by.orValue('') == request.userInfo.username || entry in variables.oldAudit))
      reason: Forbidden
      message: status.audit can only be added to, and each new entry must have your own user name in by
    - expression: >-
        object == null || !variables.old.spec.?erasure.?erasedAt.hasValue() ||
        (variables.new.spec == variables.old.spec && variables.new.?status == variables.old.?status)
      reason: Forbidden
      message: an Erased archive is the record of its erasure, and stays as it was written
---
{{ include "guard.binding" "erasure" }}
{{- end }}
