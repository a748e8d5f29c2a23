apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: workloads.second.example.org
spec:
  scope: Namespaced
  group: second.example.org
  names: { kind: Workload, plural: workloads }
  defaultCompositionRef: { name: connected-workload }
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
                dataServiceRef: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: connected-workload
spec:
  compositeTypeRef: { apiVersion: second.example.org/v1, kind: Workload }
  mode: Pipeline
  pipeline:
    - step: find-data-service
      functionRef: { name: function-extra-resources }
      input:
        apiVersion: extra-resources.fn.crossplane.io/v1beta1
        kind: Input
        spec:
          extraResources:
            - apiVersion: second.example.org/v1 # mistake: look-up-spans-namespaces
              kind: DataService
              into: data
              type: Selector
              selector:
                minMatch: 0
                matchLabels:
                  - key: example.org/data-service
                    valueFromFieldPath: spec.dataServiceRef # mistake: selector-path-optional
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
              name: {{ $xr.metadata.name }}-deployment # mistake: name-collision
              annotations:
                {{ setResourceNameAnnotation "deployment" }}
            spec:
              readiness:
                policy: DeriveFromCelQuery
                celQuery: object.status.conditions.exists(c, c.type == "Available" && c.status == "True") # mistake: readiness-passes-stuck-rollout
              providerConfigRef: { kind: ClusterProviderConfig, name: workload-target }
              forProvider:
                manifest:
                  apiVersion: apps/v1
                  kind: Deployment
                  metadata: { name: {{ $xr.metadata.name }}, namespace: default }
                  spec:
                    replicas: 2 # mistake: replicas-beside-autoscaler
                    selector:
                      matchLabels: { app: web }
                    template:
                      metadata:
                        labels: { app: web }
                      spec:
                        containers:
                          - { name: web, image: {{ $xr.spec.image | quote }} }
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              annotations:
                {{ setResourceNameAnnotation "autoscaler" }}
            spec:
              readiness:
                policy: DeriveFromObject # mistake: object-impossible-readiness
              providerConfigRef: { kind: ClusterProviderConfig, name: workload-target }
              forProvider:
                manifest:
                  apiVersion: autoscaling/v2
                  kind: HorizontalPodAutoscaler
                  metadata: { name: {{ $xr.metadata.name }}, namespace: default }
                  spec:
                    maxReplicas: 4
                    scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $xr.metadata.name }} }
    - step: ready
      functionRef: { name: function-auto-ready }
---
apiVersion: second.example.org/v1
kind: Workload
metadata: { name: orders-api, namespace: default }
spec: { dataServiceRef: orders-db }
