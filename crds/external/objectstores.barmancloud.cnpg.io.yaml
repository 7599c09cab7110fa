# Only the fields of ObjectStore that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: objectstores.barmancloud.cnpg.io
spec:
  group: barmancloud.cnpg.io
  scope: Namespaced
  names: {kind: ObjectStore, plural: objectstores, singular: objectstore}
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
                retentionPolicy: {type: string}
                configuration:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    destinationPath: {type: string}
                    endpointURL: {type: string}
                instanceSidecarConfiguration:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    resources:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
