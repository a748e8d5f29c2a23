apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: dataservices.platform.example.org
spec:
  defaultCompositionRef:
    name: dataservice-remote
  group: platform.example.org
  names:
    kind: DataService
    plural: dataservices
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.target
          name: TARGET
          type: string
        - jsonPath: .spec.version
          name: VERSION
          type: string
        - jsonPath: .spec.size
          name: SIZE
          type: string
      name: v1alpha1
      referenceable: true
      schema:
        openAPIV3Schema:
          properties:
            spec:
              properties:
                database:
                  default: app
                  description: The name of the database.
                  maxLength: 63
                  pattern: ^[a-z][a-z0-9_]*$
                  type: string
                  x-kubernetes-validations:
                    - message: PostgreSQL reserves this name, so choose another
                      rule: "!self.startsWith('pg_') && !(self in ['postgres', 'template0', 'template1', 'public', 'none', 'azure_maintenance', 'azure_sys', 'cloudsqladmin', 'rdsadmin', 'streaming_replica'])"
                    - message: database is immutable
                      rule: self == oldSelf
                existingSecret:
                  description: 'A Secret with the key "password", in this namespace: on the cluster that runs the server or, for a cloud, on the control plane. Without it, one is generated.'
                  maxLength: 253
                  pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  type: string
                  x-kubernetes-validations:
                    - message: existingSecret is immutable
                      rule: self == oldSelf
                passwordRotation:
                  description: "A new number gives the server a new password: a generated one, or the one in existingSecret."
                  minimum: 1
                  type: integer
                size:
                  default: small
                  description: How much CPU, memory and storage it gets.
                  enum:
                    - small
                    - medium
                    - large
                  type: string
                target:
                  default: workload-target
                  description: The cluster that a remote composition uses.
                  enum:
                    - workload-target
                  type: string
                  x-kubernetes-validations:
                    - message: target is immutable
                      rule: self == oldSelf
                version:
                  default: "17"
                  description: The major version of PostgreSQL.
                  enum:
                    - "15"
                    - "16"
                    - "17"
                    - "18"
                  type: string
              type: object
              x-kubernetes-validations:
                - fieldPath: .crossplane.compositionRef
                  message: the composition cannot be changed, since that would delete what it has created
                  rule: "!has(oldSelf.crossplane) || !has(oldSelf.crossplane.compositionRef) || (has(self.crossplane) && has(self.crossplane.compositionRef) && self.crossplane.compositionRef.name == oldSelf.crossplane.compositionRef.name)"
                - fieldPath: .existingSecret
                  message: existingSecret is immutable, so it cannot be added or removed
                  rule: has(self.existingSecret) == has(oldSelf.existingSecret)
                - fieldPath: .version
                  message: a new major version cannot start on the old files; create another database and copy the data
                  rule: "!has(oldSelf.crossplane) || !has(oldSelf.crossplane.compositionRef) || !(oldSelf.crossplane.compositionRef.name in ['dataservice-local', 'dataservice-remote']) || self.version == oldSelf.version"
            status:
              properties:
                caCertificate:
                  description: The server's own CA in PEM, where its platform reports one. Otherwise empty.
                  type: string
                database:
                  description: The database's name or, for Redis, its number.
                  type: string
                host:
                  description: The host name to connect to.
                  type: string
                observedGeneration:
                  description: The generation that the composition last rendered.
                  type: integer
                port:
                  description: The port to connect to.
                  type: integer
                secretName:
                  description: The Secret that has the key "password", in this namespace on the cluster that target names.
                  type: string
                secretVersion:
                  description: Changes whenever the Secret does, unless that is an existingSecret.
                  type: string
                secretVersionFrom:
                  description: For an existingSecret, a Secret in the control plane that changes whenever it does. Otherwise empty.
                  type: string
                target:
                  description: "The cluster from which it can be used: local, or the name of a target."
                  type: string
                tls:
                  description: Whether to connect with TLS.
                  type: boolean
                username:
                  description: The user to log in as.
                  type: string
              type: object
              x-kubernetes-validations:
                - message: the XR changed during this pass, so Ready waits for the next
                  rule: "!has(self.observedGeneration) || !has(self.conditions) || !has(oldSelf.observedGeneration) || self.observedGeneration != oldSelf.observedGeneration || (has(oldSelf.conditions) && self.conditions == oldSelf.conditions) || !self.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration > self.observedGeneration)"
          required:
            - spec
          type: object
      served: true
