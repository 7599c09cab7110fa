# Only the fields of Publication that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: publications.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Publication, plural: publications, singular: publication}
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
                name: {type: string}
                dbname: {type: string}
                publicationReclaimPolicy: {type: string}
                parameters: {type: object, additionalProperties: {type: string}}
                cluster:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                target:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    allTables: {type: boolean}
                    objects:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          tablesInSchema: {type: string}
                          table:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name: {type: string}
                              schema: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                applied: {type: boolean}
                message: {type: string}
                observedGeneration: {type: integer}
