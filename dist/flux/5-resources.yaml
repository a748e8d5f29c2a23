apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-resources
  namespace: flux-system
spec:
  deletionPolicy: Orphan
  dependsOn:
    - name: crossplane-compositions
  healthCheckExprs:
    - apiVersion: platform.example.org/v1alpha1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Synced' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation) &&
        status.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: DataService
    - apiVersion: kubernetes.m.crossplane.io/v1alpha1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Synced' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation) &&
        status.conditions.exists(c, c.type == 'Ready' && c.status == 'True') &&
        !status.conditions.exists(c, c.type == 'LastAsyncOperation' && c.status == 'False')
      kind: Object
    - apiVersion: platform.example.org/v1alpha1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Synced' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation) &&
        status.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: Workload
  interval: 10m
  path: ./dist/control-plane/5-resources
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
