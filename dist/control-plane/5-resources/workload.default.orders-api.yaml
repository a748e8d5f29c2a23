apiVersion: platform.example.org/v1alpha1
kind: Workload
metadata:
  name: orders-api
  namespace: default
spec:
  dataServiceRef: orders-db
  healthPath: /
  image: docker.io/nginxinc/nginx-unprivileged:1.27-alpine
  replicas: 2
