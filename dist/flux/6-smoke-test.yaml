apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crossplane-smoke-test
  namespace: flux-system
spec:
  dependsOn:
    - name: crossplane-resources
  interval: 10m
  path: ./dist/control-plane/6-smoke-test
  prune: true
  retryInterval: 30s
  sourceRef:
    kind: GitRepository
    name: flux-system
  timeout: 60s
  wait: true
