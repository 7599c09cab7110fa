# Only the fields of Subscription that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subscriptions.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Subscription, plural: subscriptions, singular: subscription}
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
                publicationName: {type: string}
                publicationDBName: {type: string}
                externalClusterName: {type: string}
                subscriptionReclaimPolicy: {type: string}
                parameters: {type: object, additionalProperties: {type: string}}
                cluster:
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
