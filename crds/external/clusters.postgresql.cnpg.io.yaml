# Only the fields of Cluster that the operator uses. Not for installing on a real cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.postgresql.cnpg.io
spec:
  group: postgresql.cnpg.io
  scope: Namespaced
  names: {kind: Cluster, plural: clusters, singular: cluster}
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
                imageName: {type: string}
                smartShutdownTimeout: {type: integer}
                primaryUpdateStrategy: {type: string}
                imageCatalogRef:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    apiGroup: {type: string}
                    kind: {type: string}
                    name: {type: string}
                    major: {type: integer}
                storage:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    size: {type: string}
                    storageClass: {type: string}
                resources:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                affinity:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    nodeSelector: {type: object, additionalProperties: {type: string}}
                    tolerations:
                      type: array
                      items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                topologySpreadConstraints:
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                inheritedMetadata:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    annotations: {type: object, additionalProperties: {type: string}}
                postgresql:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    parameters: {type: object, additionalProperties: {type: string}}
                    pg_hba: {type: array, items: {type: string}}
                plugins:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name: {type: string}
                      enabled: {type: boolean}
                      isWALArchiver: {type: boolean}
                      parameters: {type: object, additionalProperties: {type: string}}
                bootstrap:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    initdb:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        database: {type: string}
                        owner: {type: string}
                        secret:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            name: {type: string}
                    recovery:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        database: {type: string}
                        owner: {type: string}
                        source: {type: string}
                        secret:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            name: {type: string}
                        recoveryTarget:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            backupID: {type: string}
                            targetLSN: {type: string}
                            targetTLI: {type: string}
                            targetTime: {type: string}
                        volumeSnapshots:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            storage:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                apiGroup: {type: string}
                                kind: {type: string}
                                name: {type: string}
                externalClusters:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name: {type: string}
                      connectionParameters: {type: object, additionalProperties: {type: string}}
                      password:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name: {type: string}
                          key: {type: string}
                      plugin:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name: {type: string}
                          parameters: {type: object, additionalProperties: {type: string}}
                backup:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    target: {type: string}
                    volumeSnapshot:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        className: {type: string}
                        online: {type: boolean}
                        snapshotOwnerReference: {type: string}
                managed:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    roles:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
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
                serviceAccountTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    metadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        labels: {type: object, additionalProperties: {type: string}}
                        annotations: {type: object, additionalProperties: {type: string}}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                phase: {type: string}
                phaseReason: {type: string}
                image: {type: string}
                currentPrimary: {type: string}
                currentPrimaryTimestamp: {type: string}
                targetPrimary: {type: string}
                timelineID: {type: integer}
                systemID: {type: string}
                readyInstances: {type: integer}
                conditions:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                managedRolesStatus:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    cannotReconcile: {type: object, additionalProperties: {type: array, items: {type: string}}}
