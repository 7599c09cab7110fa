# Only the fields of Pooler that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: poolers.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Pooler, plural: poolers, singular: pooler}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                instances: {type: integer}
                type: {type: string}
                cluster:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                pgbouncer:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    poolMode: {type: string}
                    parameters: {type: object, additionalProperties: {type: string}}
                template:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                phase: {type: string}
                phaseReason: {type: string}
