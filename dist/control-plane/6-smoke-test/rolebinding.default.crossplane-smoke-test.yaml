apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: crossplane-smoke-test
  name: crossplane-smoke-test
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: crossplane-smoke-test
subjects:
  - kind: ServiceAccount
    name: crossplane-smoke-test
    namespace: crossplane-system
