apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-packages
  namespace: flux-system
spec:
  deletionPolicy: Orphan
  dependsOn:
    - name: crossplane-core
      readyExpr: has(dep.status) && has(dep.status.lastAppliedRevision)
  healthCheckExprs:
    - apiVersion: pkg.crossplane.io/v1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Installed' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation) &&
        status.conditions.exists(c, c.type == 'Healthy' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: Function
    - apiVersion: apiextensions.crossplane.io/v1alpha1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Healthy' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: ManagedResourceActivationPolicy
    - apiVersion: pkg.crossplane.io/v1
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Installed' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation) &&
        status.conditions.exists(c, c.type == 'Healthy' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: Provider
  interval: 10m
  path: ./dist/control-plane/2-packages
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
