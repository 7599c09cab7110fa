# Only the fields of ScheduledBackup that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scheduledbackups.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: ScheduledBackup, plural: scheduledbackups, singular: scheduledbackup}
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
                schedule: {type: string}
                immediate: {type: boolean}
                suspend: {type: boolean}
                backupOwnerReference: {type: string}
                method: {type: string}
                target: {type: string}
                online: {type: boolean}
                cluster:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                pluginConfiguration:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                lastCheckTime: {type: string}
