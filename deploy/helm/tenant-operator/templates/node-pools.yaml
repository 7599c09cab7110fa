{{- with .Values.nodePools.label }}
{{- $version := ternary "v1" "v1beta1" ($.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy") }}
# Puts a tenant's application pods on its node pool. Databases follow their class's placement instead.
apiVersion: admissionregistration.k8s.io/{{ $version }}
kind: MutatingAdmissionPolicy
metadata:
  name: tenant-node-pools
  labels:
    {{- include "labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: tenant.example.com/node-pool, operator: Exists}]}
    objectSelector: {matchExpressions: [{key: cnpg.io/cluster, operator: DoesNotExist}]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  variables:
    - name: pool
      expression: string(namespaceObject.metadata.labels['tenant.example.com/node-pool'])
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.spec.nodeSelector) ? [] : [JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {}}]) +
          (has(object.spec.tolerations) ? [] : [JSONPatch{op: 'add', path: '/spec/tolerations', value: []}]) +
          [JSONPatch{op: 'add', path: '/spec/nodeSelector/' + jsonpatch.escapeKey('{{ . }}'), value: variables.pool},
          JSONPatch{op: 'add', path: '/spec/tolerations/-', value: {'key': '{{ . }}', 'value': string(variables.pool)}}]
---
apiVersion: admissionregistration.k8s.io/{{ $version }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: tenant-node-pools
  labels:
    {{- include "labels" $ | nindent 4 }}
spec:
  policyName: tenant-node-pools
{{- end }}
