apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: crossplane
  namespace: flux-system
spec:
  chart:
    spec:
      chart: crossplane
      sourceRef:
        kind: HelmRepository
        name: crossplane
      version: 2.3.4
  install:
    createNamespace: true
    remediation:
      retries: 3
  interval: 10m
  releaseName: crossplane
  storageNamespace: crossplane-system
  targetNamespace: crossplane-system
  values:
    resourcesCrossplane:
      requests:
        cpu: 100m
        memory: 256Mi
        ephemeral-storage: 128Mi
    resourcesRBACManager:
      requests:
        cpu: 10m
        memory: 64Mi
        ephemeral-storage: 64Mi
    provider:
      defaultActivations: []
    args:
      - --circuit-breaker-burst=1000
