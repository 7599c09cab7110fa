apiVersion: v2
name: tenant-operator
description: Kubernetes tenants with CloudNativePG databases that are never removed without a backup
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.31.0-0"
