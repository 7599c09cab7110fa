# Only the fields of Backup that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Backup, plural: backups, singular: backup}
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
                phase: {type: string}
                error: {type: string}
                backupId: {type: string}
                startedAt: {type: string}
                stoppedAt: {type: string}
                endLSN: {type: string}
                pluginMetadata: {type: object, additionalProperties: {type: string}}
                instanceID:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    podName: {type: string}
                snapshotBackupStatus:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    elements:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name: {type: string}
                          type: {type: string}
