apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: crossplane-smoke-test
  name: crossplane-smoke-test
  namespace: default
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
  - apiGroups:
      - kubernetes.m.crossplane.io
    resources:
      - objects
    verbs:
      - list
  - apiGroups:
      - platform.example.org
    resources:
      - dataservices
    verbs:
      - get
  - apiGroups:
      - platform.example.org
    resources:
      - workloads
    verbs:
      - get
