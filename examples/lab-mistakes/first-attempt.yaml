apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: workloads.first.example.org
spec:
  scope: Namespaced
  group: first.example.org
  names: { kind: Workload, plural: workloads }
  defaultCompositionRef: { name: workload-remote }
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
                image: { type: string, default: 'nginx:1.27' }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: workload-local
spec:
  compositeTypeRef: { apiVersion: first.example.org/v1, kind: Workload }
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
            ---
            apiVersion: autoscaling/v2
            kind: HorizontalPodAutoscaler # mistake: kind-not-granted
            metadata:
              annotations:
                {{ setResourceNameAnnotation "autoscaler" }}
            spec:
              maxReplicas: 4
              scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $xr.metadata.name }} }
    - step: ready
      functionRef: { name: function-auto-ready }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: workload-remote
spec:
  compositeTypeRef: { apiVersion: first.example.org/v1, kind: Workload }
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
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ $xr.metadata.name }}-deployment
              annotations:
                {{ setResourceNameAnnotation "deployment" }}
            spec: # mistake: object-default-readiness
              watch: true # mistake: watch-without-flag
              providerConfigRef: { kind: ClusterProviderConfig, name: workload-target }
              forProvider:
                manifest:
                  apiVersion: apps/v1
                  kind: Deployment
                  metadata: { name: {{ $xr.metadata.name }}, namespace: default }
                  spec:
                    selector:
                      matchLabels: { app: web }
                    template:
                      metadata:
                        labels: { app: web }
                      spec:
                        containers:
                          - { name: web, image: {{ $xr.spec.image | quote }} }
    - step: ready
      functionRef: { name: function-auto-ready }
---
apiVersion: first.example.org/v1
kind: Workload
metadata: { name: orders-api, namespace: default }
spec: {}
