apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: provider-kubernetes
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - args:
                - --enable-watches
                - --poll=30s
                - --sanitize-secrets
              name: package-runtime
              resources:
                requests:
                  cpu: 200m
                  ephemeral-storage: 128Mi
                  memory: 1Gi
