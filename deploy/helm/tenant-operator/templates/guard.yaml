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
{{- end }}
