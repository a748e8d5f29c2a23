apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: workload-target
spec:
  credentials:
    secretRef:
      key: kubeconfig
      name: workload-target
      namespace: crossplane-system
    source: Secret
