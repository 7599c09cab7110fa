{{- define "labels" -}}
app.kubernetes.io/name: tenant-operator
{{- end }}

{{- /*
One policy of the guard, with its binding. It takes:
  name, resources   what it is called and what it matches
  selectors         optional object and namespace selectors
  guarded           CEL: whether oldObject is protected
  exempt            optional CEL: requests that pass all the same
  labels, annotations   the marks that must not change
  fields            optional paths that must not change either
  refusal           what a refused delete says
*/}}
{{- define "guard" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" .name | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{- with .selectors }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
    resourceRules:
      {{- range .resources }}
      - {apiGroups: [{{ .group | quote }}], apiVersions: ["*"], operations: [UPDATE, DELETE], resources: [{{ .plural }}]}
      {{- end }}
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != 'system:serviceaccount:{{ .operatorNamespace }}:tenant-operator'
  variables:
    - name: passes
      expression: >-
        has(oldObject.metadata.deletionTimestamp) ||
        oldObject.metadata.?annotations[?'tenant.example.com/allow-delete'].orValue('') == 'true' ||
        !({{ .guarded | trim | replace "\n" " " }}){{ with .exempt }} || ({{ . | trim | replace "\n" " " }}){{ end }}
  validations:
    - expression: variables.passes || request.operation != 'DELETE'
      reason: Forbidden
      message: >-
        {{ .refusal | trim }}
        A cluster administrator can lift the guard by annotating the object with tenant.example.com/allow-delete=true.
    - expression: >-
        variables.passes || request.operation != 'UPDATE' || (
        {{ toJson (.labels | default list) }}.all(key, object.metadata.?labels[?key] == oldObject.metadata.?labels[?key]) &&
        {{ toJson (.annotations | default list) }}.all(key, object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key]) &&
        {{- range .fields }}
        object.?{{ replace "." ".?" . }} == oldObject.?{{ replace "." ".?" . }} &&
        {{- end }}
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences)
      reason: Forbidden
      message: >-
        its owner references and these marks protect a tenant's data, so leave them as they are and change the Tenant
        instead: {{ concat (.labels | default list) (.annotations | default list) (.fields | default list) | join ", " | default "none" }}
    - expression: >-
        variables.passes || request.operation != 'UPDATE' ||
        object.metadata.?annotations[?'tenant.example.com/allow-delete'].orValue('') != 'true' ||
        authorizer.group('tenant.example.com').resource('tenants').check('allow-delete').allowed()
      reason: Forbidden
      message: only someone with the verb allow-delete on tenants can lift the guard; ask a cluster administrator
---
{{ include "guard.binding" .name }}
{{- end }}

{{- /* The guard outlives the release, as the data does. */}}
{{- define "guard.metadata" -}}
name: tenant-guard-{{ . }}
labels:
  {{- include "labels" . | nindent 2 }}
annotations:
  helm.sh/resource-policy: keep
{{- end }}

{{- define "guard.binding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "guard.metadata" . | nindent 2 }}
spec:
  policyName: tenant-guard-{{ . }}
  validationActions: [Deny]
{{- end }}
