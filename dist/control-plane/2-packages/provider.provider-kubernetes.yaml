apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: provider-kubernetes
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.2.1
  runtimeConfigRef:
    name: provider-kubernetes
