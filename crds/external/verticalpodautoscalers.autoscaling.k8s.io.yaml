# Only the fields of VerticalPodAutoscaler that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: verticalpodautoscalers.autoscaling.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, a subset of the upstream schema
spec:
  group: autoscaling.k8s.io
  scope: Namespaced
  names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers, singular: verticalpodautoscaler}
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
                targetRef:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    name: {type: string}
                updatePolicy:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    updateMode: {type: string}
                resourcePolicy:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    containerPolicies:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          containerName: {type: string}
                          minAllowed: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
                          maxAllowed: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                recommendation:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    containerRecommendations:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          containerName: {type: string}
                          target: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
