apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-core
  namespace: flux-system
spec:
  deletionPolicy: Orphan
  interval: 10m
  path: ./dist/control-plane/1-core
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
