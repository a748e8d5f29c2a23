apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: sites.example.org
spec:
  group: example.org
  scope: Namespaced
  names:
    kind: Site
    plural: sites
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image:
                  type: string
                replicas:
                  type: integer
                  minimum: 0
                  maximum: 20
                  default: 2
                public:
                  type: boolean
                  default: false
            status:
              type: object
              properties:
                service:
                  type: string
