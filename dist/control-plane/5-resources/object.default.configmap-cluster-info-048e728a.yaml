apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: Object
metadata:
  labels:
    cdk8s-crossplane/readiness: SuccessfulCreate
  name: configmap-cluster-info-048e728a
  namespace: default
spec:
  forProvider:
    manifest:
      apiVersion: v1
      data:
        managedBy: platform.example.org
      immutable: false
      kind: ConfigMap
      metadata:
        name: cluster-info
        namespace: default
  providerConfigRef:
    kind: ClusterProviderConfig
    name: workload-target
  readiness:
    policy: SuccessfulCreate
  watch: true
