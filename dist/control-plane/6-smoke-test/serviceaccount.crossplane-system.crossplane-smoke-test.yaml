apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: crossplane-smoke-test
  name: crossplane-smoke-test
  namespace: crossplane-system
automountServiceAccountToken: false
