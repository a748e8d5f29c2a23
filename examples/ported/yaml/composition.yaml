apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: site
spec:
  compositeTypeRef:
    apiVersion: example.org/v1alpha1
    kind: Site
  mode: Pipeline
  pipeline:
    - step: render
      functionRef:
        name: function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $name := $xr.metadata.name }}
            {{- $key := dig "resources" "session" "resource" "data" "SESSION_KEY" (randAlphaNum 32 | b64enc) .observed }}
            ---
            apiVersion: v1
            kind: Secret
            metadata:
              name: {{ $name }}-session
              annotations:
                {{ setResourceNameAnnotation "session" }}
            data:
              SESSION_KEY: {{ $key }}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata:
              name: {{ $name }}
              annotations:
                {{ setResourceNameAnnotation "deployment" }}
            spec:
              replicas: {{ $xr.spec.replicas }}
              selector:
                matchLabels:
                  app: {{ $name }}
              template:
                metadata:
                  labels:
                    app: {{ $name }}
                spec:
                  containers:
                    - name: site
                      image: {{ $xr.spec.image }}
                      envFrom:
                        - secretRef:
                            name: {{ $name }}-session
            ---
            apiVersion: v1
            kind: Service
            metadata:
              name: {{ $name }}
              annotations:
                {{ setResourceNameAnnotation "service" }}
            spec:
              {{- if $xr.spec.public }}
              type: LoadBalancer
              {{- end }}
              selector:
                app: {{ $name }}
              ports:
                - port: 80
                  targetPort: 8080
            ---
            apiVersion: example.org/v1alpha1
            kind: Site
            status:
              service: {{ $name }}
    - step: ready
      functionRef:
        name: function-auto-ready
