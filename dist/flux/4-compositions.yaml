apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-compositions
  namespace: flux-system
spec:
  deletionPolicy: Orphan
  dependsOn:
    - name: crossplane-definitions
  interval: 10m
  path: ./dist/control-plane/4-compositions
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
