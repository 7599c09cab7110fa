# Only the fields of VolumeSnapshotContent that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesnapshotcontents.snapshot.storage.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, a subset of the upstream schema
spec:
  group: snapshot.storage.k8s.io
  scope: Cluster
  names: {kind: VolumeSnapshotContent, plural: volumesnapshotcontents, singular: volumesnapshotcontent}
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
                deletionPolicy: {type: string}
                driver: {type: string}
                volumeSnapshotClassName: {type: string}
                source:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    snapshotHandle: {type: string}
                volumeSnapshotRef:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                    namespace: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                snapshotHandle: {type: string}
                restoreSize: {type: integer}
