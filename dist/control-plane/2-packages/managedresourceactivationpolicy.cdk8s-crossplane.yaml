apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: cdk8s-crossplane
spec:
  activate:
    - objects.kubernetes.m.crossplane.io
