apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-definitions
  namespace: flux-system
spec:
  deletionPolicy: Orphan
  dependsOn:
    - name: crossplane-packages
      readyExpr: has(dep.status) && has(dep.status.lastAppliedRevision)
  healthCheckExprs:
    - apiVersion: apiextensions.crossplane.io/v2
      current: |-
        has(status.conditions) &&
        status.conditions.exists(c, c.type == 'Established' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration == metadata.generation)
      kind: CompositeResourceDefinition
  interval: 10m
  path: ./dist/control-plane/3-definitions
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
