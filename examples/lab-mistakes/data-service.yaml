apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: dataservices.second.example.org
spec:
  scope: Namespaced
  group: second.example.org
  names: { kind: DataService, plural: dataservices }
  defaultCompositionRef: { name: data-service }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                database: { type: string, default: app }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: data-service
spec:
  compositeTypeRef: { apiVersion: second.example.org/v1, kind: DataService }
  mode: Pipeline
  pipeline:
    - step: render
      functionRef: { name: function-go-templating }
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $password := dig "resources" "credentials" "resource" "spec" "forProvider" "manifest" "data" "password" "" .observed }}
            {{- $fresh := randAlphaNum 24 | b64enc }}
            {{- if $password }}
            {{- /* With := this is a new variable, which ends with the block. */}}
            {{- $fresh := $password }}
            {{- end }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              annotations:
                {{ setResourceNameAnnotation "credentials" }}
            spec:
              providerConfigRef: { kind: ClusterProviderConfig, name: workload-target }
              forProvider:
                manifest: # mistake: secret-in-object
                  apiVersion: v1
                  kind: Secret
                  metadata: { name: {{ $xr.metadata.name }}-credentials, namespace: default }
                  data:
                    password: {{ $fresh }} # mistake: fresh-password
    - step: ready
      functionRef: { name: function-auto-ready }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: data-service-unguarded
spec:
  compositeTypeRef: { apiVersion: second.example.org/v1, kind: DataService }
  mode: Pipeline
  pipeline:
    - step: render
      functionRef: { name: function-go-templating }
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := index .observed.resources "credentials" }} # mistake: render-fails
    - step: ready
      functionRef: { name: function-auto-ready }
