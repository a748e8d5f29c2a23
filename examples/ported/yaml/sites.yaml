apiVersion: example.org/v1alpha1
kind: Site
metadata:
  name: blog
  namespace: web
spec:
  image: docker.io/nginxinc/nginx-unprivileged:1.27-alpine
  replicas: 1
---
apiVersion: example.org/v1alpha1
kind: Site
metadata:
  name: shop
  namespace: web
spec:
  image: docker.io/nginxinc/nginx-unprivileged:1.27-alpine
  public: true
