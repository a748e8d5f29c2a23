# The few fields of provider-terraform's Workspace that this example uses. It is for `cdk8s-crossplane import` only:
# the provider installs the real CRD, and a team would import that.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workspaces.tf.m.upbound.io
spec:
  group: tf.m.upbound.io
  scope: Namespaced
  names: { kind: Workspace, plural: workspaces, categories: [crossplane, managed] }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [forProvider]
              properties:
                providerConfigRef:
                  type: object
                  required: [kind, name]
                  properties: { kind: { type: string }, name: { type: string } }
                forProvider:
                  type: object
                  required: [source, module]
                  properties:
                    source: { type: string, enum: [Remote, Inline] }
                    module: { type: string, description: 'The address of a module, or its text.' }
                    vars:
                      type: array
                      items:
                        type: object
                        required: [key, value]
                        properties: { key: { type: string }, value: { type: string } }
            status:
              type: object
              properties:
                atProvider:
                  type: object
                  properties:
                    outputs:
                      type: object
                      additionalProperties: { x-kubernetes-preserve-unknown-fields: true }
                conditions:
                  type: array
                  items: { type: object, x-kubernetes-preserve-unknown-fields: true }
