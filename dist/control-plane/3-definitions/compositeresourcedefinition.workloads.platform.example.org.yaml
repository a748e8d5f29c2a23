apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: workloads.platform.example.org
spec:
  defaultCompositionRef:
    name: workload-remote
  group: platform.example.org
  names:
    kind: Workload
    plural: workloads
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.target
          name: TARGET
          type: string
        - jsonPath: .status.connected
          name: CONNECTED
          type: boolean
        - jsonPath: .spec.image
          name: IMAGE
          priority: 1
          type: string
      name: v1alpha1
      referenceable: true
      schema:
        openAPIV3Schema:
          properties:
            spec:
              properties:
                autoscaling:
                  description: Scales on CPU use. The cluster needs a metrics server.
                  properties:
                    maxReplicas:
                      maximum: 10000
                      minimum: 1
                      type: integer
                    minReplicas:
                      default: 1
                      maximum: 10000
                      minimum: 1
                      type: integer
                    targetCpuPercent:
                      default: 80
                      description: The average use to aim for, as a share of cpu.
                      maximum: 1000
                      minimum: 1
                      type: integer
                  required:
                    - maxReplicas
                  type: object
                  x-kubernetes-validations:
                    - message: minReplicas must not be above maxReplicas
                      rule: self.minReplicas <= self.maxReplicas
                bindings:
                  default: []
                  description: Further data services, with variables of your choosing.
                  items:
                    properties:
                      kind:
                        default: DataService
                        enum:
                          - DataService
                        type: string
                      name:
                        description: The data service's name, in this namespace.
                        maxLength: 63
                        minLength: 1
                        type: string
                      prefix:
                        description: "Starts the names of the variables: PREFIX_HOST, _PORT, _NAME, _USER and _PASSWORD."
                        maxLength: 128
                        pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                        type: string
                      variables:
                        description: Other names for some of the variables.
                        properties:
                          database:
                            maxLength: 128
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            type: string
                          host:
                            maxLength: 128
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            type: string
                          password:
                            maxLength: 128
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            type: string
                          port:
                            maxLength: 128
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            type: string
                          username:
                            maxLength: 128
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            type: string
                        type: object
                    required:
                      - prefix
                      - name
                    type: object
                  maxItems: 16
                  type: array
                  x-kubernetes-list-map-keys:
                    - prefix
                  x-kubernetes-list-type: map
                cpu:
                  anyOf:
                    - type: integer
                    - type: string
                  default: 100m
                  description: The CPU that each replica requests. There is no limit.
                  maxLength: 32
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$
                  x-kubernetes-int-or-string: true
                dataServiceRef:
                  description: A DataService in this namespace. It gives DB_HOST, DB_PORT, DB_NAME, DB_USER and DB_PASSWORD.
                  maxLength: 63
                  type: string
                env:
                  additionalProperties:
                    maxLength: 32768
                    type: string
                  default: {}
                  description: Environment variables. Not for secrets.
                  maxProperties: 256
                  type: object
                  x-kubernetes-validations:
                    - message: keys must have at most 128 characters
                      rule: self.all(key, size(key) <= 128)
                    - message: keys must match ^[A-Za-z_][A-Za-z0-9_]*$
                      rule: self.all(key, key.matches("^[A-Za-z_][A-Za-z0-9_]*$"))
                healthPath:
                  description: An HTTP path that answers when a replica works. Without it, an open port is enough.
                  maxLength: 1024
                  pattern: ^/\S*$
                  type: string
                image:
                  description: The container image. It must run as a numeric user other than root.
                  maxLength: 1024
                  pattern: ^\S+$
                  type: string
                memory:
                  anyOf:
                    - type: integer
                    - type: string
                  default: 128Mi
                  description: The memory that each replica requests, and is limited to.
                  maxLength: 32
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$
                  x-kubernetes-int-or-string: true
                port:
                  default: 8080
                  description: The port that the container listens on, and the Service offers.
                  maximum: 65535
                  minimum: 1
                  type: integer
                replicas:
                  description: A fixed number of replicas. Without this or autoscaling, there is one.
                  maximum: 10000
                  minimum: 0
                  type: integer
                target:
                  default: workload-target
                  description: The cluster that a remote composition uses.
                  enum:
                    - workload-target
                  type: string
                  x-kubernetes-validations:
                    - message: target is immutable
                      rule: self == oldSelf
              required:
                - image
              type: object
              x-kubernetes-validations:
                - fieldPath: .replicas
                  message: set replicas or autoscaling, not both
                  rule: "!(has(self.replicas) && has(self.autoscaling))"
                - fieldPath: .bindings
                  message: dataServiceRef has the prefix DB, so choose another
                  rule: "!has(self.dataServiceRef) || self.dataServiceRef == '' || self.bindings.all(binding, binding.prefix != 'DB')"
            status:
              properties:
                connected:
                  description: Whether it uses a data service, and all that it uses are ready.
                  type: boolean
                observedGeneration:
                  description: The generation that the composition last rendered.
                  type: integer
                target:
                  description: "The cluster that it runs on: local, or the name of a target."
                  type: string
              type: object
              x-kubernetes-validations:
                - message: the XR changed during this pass, so Ready waits for the next
                  rule: "!has(self.observedGeneration) || !has(self.conditions) || !has(oldSelf.observedGeneration) || self.observedGeneration != oldSelf.observedGeneration || (has(oldSelf.conditions) && self.conditions == oldSelf.conditions) || !self.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration > self.observedGeneration)"
          required:
            - spec
          type: object
      served: true
