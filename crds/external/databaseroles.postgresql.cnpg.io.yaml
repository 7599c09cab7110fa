# Only the fields of DatabaseRole that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databaseroles.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: DatabaseRole, plural: databaseroles, singular: databaserole}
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
                databaseRoleReclaimPolicy: {type: string}
                cluster:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                name: {type: string}
                comment: {type: string}
                login: {type: boolean}
                replication: {type: boolean}
                createdb: {type: boolean}
                inherit: {type: boolean}
                connectionLimit: {type: integer}
                inRoles: {type: array, items: {type: string}}
                passwordSecret:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                applied: {type: boolean}
                message: {type: string}
                observedGeneration: {type: integer}
