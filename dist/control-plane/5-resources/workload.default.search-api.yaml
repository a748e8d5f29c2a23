apiVersion: platform.example.org/v1alpha1
kind: Workload
metadata:
  name: search-api
  namespace: default
spec:
  env:
    LOG_LEVEL: info
  healthPath: /
  image: docker.io/nginxinc/nginx-unprivileged:1.27-alpine
