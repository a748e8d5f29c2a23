apiVersion: platform.example.org/v1alpha1
kind: DataService
metadata:
  name: orders-db
  namespace: default
spec:
  database: orders
