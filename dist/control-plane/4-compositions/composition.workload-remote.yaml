apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: workload-remote
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Workload
  mode: Pipeline
  pipeline:
    - functionRef:
        name: function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            {{- $fetched := .requiredResources | default dict }}
            {{- $problems := dict "waiting" list "unready" list }}

            {{- /* remote-namespace: Namespace */}}
            {{- $remoteNamespace := dict "key" "remote-namespace" "kind" "Namespace" "ready" false
                "observed" ((index $observed "remote-namespace").resource | default dict) }}
            {{- $_ := set $remoteNamespace "name" $xr.metadata.namespace }}
            {{- $_ := set $remoteNamespace "revision" (list "92ac1079" $xr.spec.target | toJson | sha256sum | trunc 16) }}
            {{- $_ := set $remoteNamespace "place" (printf " on %v" $xr.spec.target) }}
            {{- $_ := set $remoteNamespace "why" (or
                (include "current" (list $remoteNamespace.observed $remoteNamespace.revision))
                (include "condition" (list $remoteNamespace.observed "Synced"))
                (include "ready/Namespace" $remoteNamespace.observed.status.atProvider.manifest)
                (include "condition" (list $remoteNamespace.observed "Ready"))) }}
            {{- $_ := set $remoteNamespace "ready" (not $remoteNamespace.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "%v-namespace" $xr.metadata.name) 63 "Workload.platform.example.org"
                  $xr.metadata.namespace $xr.metadata.name "namespace") | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteNamespace.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-namespace
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteNamespace.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteNamespace.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              managementPolicies:
                - Observe
                - Create
              watch: false
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "has(object.status) && has(object.status.phase) && object.status.phase == \"Active\""
              forProvider:
                manifest:
                  apiVersion: v1
                  kind: Namespace
                  metadata:
                    name: {{ $remoteNamespace.name | toJson }}
            {{- template "report" list $remoteNamespace $problems }}

            {{- /* dataService: look up DataService */}}
            {{- $dataService := dict "key" "dataService" "kind" "DataService" "ready" false "known" false }}
            {{- $_ := set $dataService "name" $xr.spec.dataServiceRef }}
            {{- if $dataService.name }}
              {{- $id := print $dataService.key "/" $dataService.name }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ExtraResources
            requirements:
              {{ toJson $id }}:
                apiVersion: platform.example.org/v1alpha1
                kind: DataService
                matchName: {{ $dataService.name | toJson }}
                namespace: {{ $xr.metadata.namespace | toJson }}
              {{- $found := (first ((index $fetched $id).items | default list)).resource }}
              {{- if not (hasKey $fetched $id) }}
                {{- $_ := set $dataService "why" "it has not been fetched" }}
              {{- else if not $found }}
                {{- $_ := set $dataService "why" "it was not found" }}
              {{- else if $found.metadata.deletionTimestamp }}
                {{- $_ := set $dataService "why" "it is being deleted" }}
              {{- else }}
                {{- $_ := set $dataService "why" (or
                    (include "condition" (list $found "Synced"))
                    (include "alarm" (list $found "Working" "False"))
                    (include "condition" (list $found "Ready"))
                    (include "ready/dataService" (list $found $xr))) }}
                {{- if not $dataService.why }}
                  {{- $_ := set (set (set $dataService "found" $found) "known" true) "ready" true }}
                {{- end }}
              {{- end }}
            {{- else }}
              {{- $_ := set (set $dataService "off" true) "known" true }}
            {{- end }}
            {{- template "report" list $dataService $problems }}
            {{- if $dataService.why }}
              {{- $_ := set $problems "lookUps" true }}
            {{- end }}

            {{- /* for each of spec.bindings */}}
            {{- $bindingDataserviceLoop := dict "items" dict "problems" (add (len $problems.waiting) (len $problems.unready)) }}
            {{- range $bindingDataserviceLoopItem := $xr.spec.bindings }}
              {{- $id := urlquery $bindingDataserviceLoopItem.prefix }}
              {{- if and
                  (hasKey $bindingDataserviceLoop.items $id)
                  (ne (toJson (get $bindingDataserviceLoop.items $id)) (toJson $bindingDataserviceLoopItem)) }}
                {{- fail (printf "binding-dataservice: two different items of %s have the key \"%v\". Give each a key of its own."
                    "spec.bindings" $bindingDataserviceLoopItem.prefix) }}
              {{- end }}
              {{- $_ := set $bindingDataserviceLoop.items $id $bindingDataserviceLoopItem }}
            {{- end }}
            {{- $_ := set $bindingDataserviceLoop "collected" (dict "binding-dataservice.env" list) }}
            {{- range $bindingDataserviceLoopKey, $bindingDataserviceLoopItem := $bindingDataserviceLoop.items }}

            {{- /* binding-dataservice: look up DataService */}}
              {{- $bindingDataservice := dict "key" (print "binding-dataservice/" $bindingDataserviceLoopKey) "kind" "DataService"
                  "ready" false "known" false }}
              {{- $_ := set $bindingDataservice "name" $bindingDataserviceLoopItem.name }}
              {{- if $bindingDataservice.name }}
                {{- $id := print $bindingDataservice.key "/" $bindingDataservice.name }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ExtraResources
            requirements:
              {{ toJson $id }}:
                apiVersion: platform.example.org/v1alpha1
                kind: DataService
                matchName: {{ $bindingDataservice.name | toJson }}
                namespace: {{ $xr.metadata.namespace | toJson }}
                {{- $found := (first ((index $fetched $id).items | default list)).resource }}
                {{- if not (hasKey $fetched $id) }}
                  {{- $_ := set $bindingDataservice "why" "it has not been fetched" }}
                {{- else if not $found }}
                  {{- $_ := set $bindingDataservice "why" "it was not found" }}
                {{- else if $found.metadata.deletionTimestamp }}
                  {{- $_ := set $bindingDataservice "why" "it is being deleted" }}
                {{- else }}
                  {{- $_ := set $bindingDataservice "why" (or
                      (include "condition" (list $found "Synced"))
                      (include "alarm" (list $found "Working" "False"))
                      (include "condition" (list $found "Ready"))
                      (include "ready/dataService" (list $found $xr))) }}
                  {{- if not $bindingDataservice.why }}
                    {{- $_ := set (set (set $bindingDataservice "found" $found) "known" true) "ready" true }}
                  {{- end }}
                {{- end }}
              {{- else }}
                {{- $_ := set (set $bindingDataservice "off" true) "known" true }}
              {{- end }}
              {{- template "report" list $bindingDataservice $problems }}
              {{- if $bindingDataservice.why }}
                {{- $_ := set $problems "lookUps" true }}
              {{- end }}

            {{- /* collect binding-dataservice.env */}}
              {{- $unit := dict "key" "binding-dataservice.env" }}
              {{- if eq $bindingDataservice.found.status.host nil }}
                {{- template "wait" list $unit "binding-dataservice.status.host" }}
              {{- end }}
              {{- if eq $bindingDataservice.found.status.port nil }}
                {{- template "wait" list $unit "binding-dataservice.status.port" }}
              {{- end }}
              {{- if eq $bindingDataservice.found.status.database nil }}
                {{- template "wait" list $unit "binding-dataservice.status.database" }}
              {{- end }}
              {{- if eq $bindingDataservice.found.status.username nil }}
                {{- template "wait" list $unit "binding-dataservice.status.username" }}
              {{- end }}
              {{- if eq $bindingDataservice.found.status.secretName nil }}
                {{- template "wait" list $unit "binding-dataservice.status.secretName" }}
              {{- end }}
              {{- if $unit.missing }}
                {{- $_ := unset $bindingDataserviceLoop.collected "binding-dataservice.env" }}
              {{- else }}
                {{- if hasKey $bindingDataserviceLoop.collected "binding-dataservice.env" }}
                  {{- $_ := set $bindingDataserviceLoop.collected "binding-dataservice.env" (append
                      (index ($bindingDataserviceLoop.collected | default dict) "binding-dataservice.env")
                      (list
                          (dict
                              "name" (ternary $bindingDataserviceLoopItem.variables.host
                                  (printf "%v_HOST" $bindingDataserviceLoopItem.prefix)
                                  (ne $bindingDataserviceLoopItem.variables.host nil)) "value" $bindingDataservice.found.status.host)
                          (dict
                              "name" (ternary $bindingDataserviceLoopItem.variables.port
                                  (printf "%v_PORT" $bindingDataserviceLoopItem.prefix)
                                  (ne $bindingDataserviceLoopItem.variables.port nil))
                              "value" (printf "%v" $bindingDataservice.found.status.port))
                          (dict
                              "name" (ternary $bindingDataserviceLoopItem.variables.database
                                  (printf "%v_NAME" $bindingDataserviceLoopItem.prefix)
                                  (ne $bindingDataserviceLoopItem.variables.database nil))
                              "value" $bindingDataservice.found.status.database)
                          (dict
                              "name" (ternary $bindingDataserviceLoopItem.variables.username
                                  (printf "%v_USER" $bindingDataserviceLoopItem.prefix)
                                  (ne $bindingDataserviceLoopItem.variables.username nil))
                              "value" $bindingDataservice.found.status.username)
                          (dict
                              "name" (ternary $bindingDataserviceLoopItem.variables.password
                                  (printf "%v_PASSWORD" $bindingDataserviceLoopItem.prefix)
                                  (ne $bindingDataserviceLoopItem.variables.password nil))
                              "valueFrom" (dict
                                  "secretKeyRef" (dict "name" $bindingDataservice.found.status.secretName "key" "password"))))) }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- $_ := set $bindingDataserviceLoop "ready" (eq $bindingDataserviceLoop.problems (add
                (len $problems.waiting)
                (len $problems.unready))) }}

            {{- /* remote-config: ConfigMap */}}
            {{- $remoteConfig := dict "key" "remote-config" "kind" "ConfigMap" "ready" false
                "observed" ((index $observed "remote-config").resource | default dict) }}
            {{- $_ := set $remoteConfig "name" (or $remoteConfig.observed.spec.forProvider.manifest.metadata.name
                (printf "%v-config" $xr.metadata.name)) }}
            {{- if not (or $remoteConfig.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteConfig "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteConfig.missing }}
              {{- $_ := set $remoteConfig "revision" (list "688138a3" $xr.spec.target $xr.spec.env | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $remoteConfig "place" (printf " on %v" $xr.spec.target) }}
              {{- $_ := set $remoteConfig "why" (or
                  (include "current" (list $remoteConfig.observed $remoteConfig.revision))
                  (include "condition" (list $remoteConfig.observed "Synced"))
                  (include "current" (list $remoteConfig.observed.status.atProvider.manifest $remoteConfig.revision))
                  (include "condition" (list $remoteConfig.observed "Ready"))) }}
              {{- $_ := set $remoteConfig "ready" (not $remoteConfig.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "ConfigMap-%v" $remoteConfig.name) 63 $xr.spec.target "ConfigMap"
                  $xr.metadata.namespace $remoteConfig.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: SuccessfulCreate
              annotations:
                crossplane.io/external-name: {{ $remoteConfig.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-config
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteConfig.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteConfig.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: false
              readiness:
                policy: SuccessfulCreate
              forProvider:
                manifest:
                  apiVersion: v1
                  kind: ConfigMap
                  metadata:
                    name: {{ $remoteConfig.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: app
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/config-checksum: {{ sha256sum (toRawJson $xr.spec.env) | toJson }}
                      cdk8s-crossplane/revision: {{ $remoteConfig.revision | toJson }}
                  data: {{ $xr.spec.env | toJson }}
            {{- end }}
            {{- template "report" list $remoteConfig $problems }}

            {{- /* remote-deployment: Deployment */}}
            {{- $remoteDeployment := dict "key" "remote-deployment" "kind" "Deployment" "ready" false "inputs" dict
                "observed" ((index $observed "remote-deployment").resource | default dict) }}
            {{- $_ := set $remoteDeployment "name" (or $remoteDeployment.observed.spec.forProvider.manifest.metadata.name
                $xr.metadata.name) }}
            {{- template "need" list $remoteDeployment "remote-config.metadata.annotations.cdk8s-crossplane/config-checksum"
                (index ($remoteConfig.observed.status.atProvider.manifest.metadata.annotations | default dict)
                    "cdk8s-crossplane/config-checksum") }}
            {{- if ne (default "" $xr.spec.dataServiceRef) "" }}
              {{- template "need" list $remoteDeployment "dataService.status.host" $dataService.found.status.host }}
              {{- template "need" list $remoteDeployment "dataService.status.port" $dataService.found.status.port }}
              {{- template "need" list $remoteDeployment "dataService.status.database" $dataService.found.status.database }}
              {{- template "need" list $remoteDeployment "dataService.status.username" $dataService.found.status.username }}
              {{- template "need" list $remoteDeployment "dataService.status.secretName" $dataService.found.status.secretName }}
            {{- end }}
            {{- if gt (len $xr.spec.bindings) 0 }}
              {{- template "need" list $remoteDeployment "binding-dataservice.env" (index ($bindingDataserviceLoop.collected | default
                  dict) "binding-dataservice.env") }}
            {{- end }}
            {{- if not (or $remoteDeployment.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteDeployment "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteDeployment.missing }}
              {{- $_ := set $remoteDeployment "revision" (list "ee25c3c9" $xr.spec.target $xr.spec.autoscaling $xr.spec.replicas
                  $xr.spec.image $xr.spec.port $remoteConfig.name $xr.spec.dataServiceRef $xr.spec.bindings $xr.spec.cpu
                  $xr.spec.memory $xr.spec.healthPath $remoteDeployment.inputs | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $remoteDeployment "place" (printf " on %v" $xr.spec.target) }}
              {{- $_ := set $remoteDeployment "why" (or
                  (include "current" (list $remoteDeployment.observed $remoteDeployment.revision))
                  (include "condition" (list $remoteDeployment.observed "Synced"))
                  (include "current" (list $remoteDeployment.observed.status.atProvider.manifest $remoteDeployment.revision))
                  (include "ready/Deployment" $remoteDeployment.observed.status.atProvider.manifest)
                  (include "condition" (list $remoteDeployment.observed "Ready"))) }}
              {{- $_ := set $remoteDeployment "ready" (not (or $remoteDeployment.why $remoteDeployment.held)) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "Deployment-%v" $remoteDeployment.name) 63 $xr.spec.target "Deployment.apps"
                  $xr.metadata.namespace $remoteDeployment.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteDeployment.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-deployment
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteDeployment.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteDeployment.revision | toJson }}
                cdk8s-crossplane/inputs: {{ toJson $remoteDeployment.inputs | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: true
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) && object.status.observedGeneration >= object.metadata.generation && (has(object.status) && has(object.status.updatedReplicas) ? object.status.updatedReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.replicas) ? object.status.replicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.availableReplicas) ? object.status.availableReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1)"
              forProvider:
                manifest:
                  apiVersion: apps/v1
                  kind: Deployment
                  metadata:
                    name: {{ $remoteDeployment.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: app
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteDeployment.revision | toJson }}
                  spec:
                    {{- if eq $xr.spec.autoscaling nil }}
                    replicas: {{ ternary $xr.spec.replicas 1 (ne $xr.spec.replicas nil) | toJson }}
                    {{- end }}
                    selector:
                      matchLabels:
                        platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                        app.kubernetes.io/component: app
                    template:
                      metadata:
                        labels:
                          platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                          app.kubernetes.io/component: app
                          app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                        annotations:
                          cdk8s-crossplane/config-checksum: {{ index $remoteDeployment.inputs
                              "remote-config.metadata.annotations.cdk8s-crossplane/config-checksum" | toJson }}
                      spec:
                        automountServiceAccountToken: false
                        enableServiceLinks: false
                        securityContext:
                          runAsNonRoot: true
                          seccompProfile:
                            type: RuntimeDefault
                        containers:
                          - name: app
                            image: {{ $xr.spec.image | toJson }}
                            ports:
                              - name: http
                                containerPort: {{ $xr.spec.port | toJson }}
                            envFrom:
                              - configMapRef:
                                  name: {{ $remoteConfig.name | toJson }}
                            {{- $env := first list }}
                            {{- if gt (len $xr.spec.bindings) 0 }}
                              {{- $env2 := list }}
                              {{- range index $remoteDeployment.inputs "binding-dataservice.env" }}
                                {{- $env2 = concat $env2 . | default list }}
                              {{- end }}
                              {{- $env = $env2 }}
                            {{- end }}
                            env: {{ default list (concat
                                (default list (ternary
                                    (list
                                        (dict "name" "DB_HOST" "value" (index $remoteDeployment.inputs "dataService.status.host"))
                                        (dict "name" "DB_PORT"
                                            "value" (printf "%v" (index $remoteDeployment.inputs "dataService.status.port")))
                                        (dict "name" "DB_NAME" "value" (index $remoteDeployment.inputs "dataService.status.database"))
                                        (dict "name" "DB_USER" "value" (index $remoteDeployment.inputs "dataService.status.username"))
                                        (dict "name" "DB_PASSWORD"
                                            "valueFrom" (dict
                                                "secretKeyRef" (dict
                                                    "name" (index $remoteDeployment.inputs "dataService.status.secretName")
                                                    "key" "password"))))
                                    (first list)
                                    (ne (default "" $xr.spec.dataServiceRef) "")))
                                (default list $env)) | toJson }}
                            resources:
                              requests:
                                cpu: {{ printf "%v" $xr.spec.cpu | toJson }}
                                memory: {{ printf "%v" $xr.spec.memory | toJson }}
                              limits:
                                memory: {{ printf "%v" $xr.spec.memory | toJson }}
                            {{- if ne $xr.spec.healthPath nil }}
                            readinessProbe:
                              httpGet:
                                path: {{ $xr.spec.healthPath | toJson }}
                                port: http
                              periodSeconds: 5
                            {{- else }}
                            readinessProbe:
                              tcpSocket:
                                port: http
                              periodSeconds: 5
                            {{- end }}
                            securityContext:
                              allowPrivilegeEscalation: false
                              capabilities:
                                drop:
                                  - ALL
            {{- else if $remoteDeployment.observed }}
              {{- template "keep" list $remoteDeployment.key $remoteDeployment.observed }}
            {{- end }}
            {{- template "report" list $remoteDeployment $problems }}

            {{- /* remote-service: Service */}}
            {{- $remoteService := dict "key" "remote-service" "kind" "Service" "ready" false
                "observed" ((index $observed "remote-service").resource | default dict) }}
            {{- $_ := set $remoteService "name" (or $remoteService.observed.spec.forProvider.manifest.metadata.name
                (include "fitName" (list $xr.metadata.name 63 "^[a-z]([-a-z0-9]*[a-z0-9])?$"))) }}
            {{- if not (or $remoteService.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteService "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteService.missing }}
              {{- $_ := set $remoteService "revision" (list "338264b8" $xr.spec.target $xr.spec.port | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $remoteService "place" (printf " on %v" $xr.spec.target) }}
              {{- $_ := set $remoteService "why" (or
                  (include "current" (list $remoteService.observed $remoteService.revision))
                  (include "condition" (list $remoteService.observed "Synced"))
                  (include "current" (list $remoteService.observed.status.atProvider.manifest $remoteService.revision))
                  (include "ready/Service" $remoteService.observed.status.atProvider.manifest)
                  (include "condition" (list $remoteService.observed "Ready"))) }}
              {{- $_ := set $remoteService "ready" (not $remoteService.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "Service-%v" $remoteService.name) 63 $xr.spec.target "Service"
                  $xr.metadata.namespace $remoteService.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteService.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-service
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteService.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteService.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: true
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "(!(has(object.spec) && has(object.spec.type) && object.spec.type == \"LoadBalancer\") || (has(object.status) && has(object.status.loadBalancer) && has(object.status.loadBalancer.ingress) && size(object.status.loadBalancer.ingress) > 0))"
              forProvider:
                manifest:
                  apiVersion: v1
                  kind: Service
                  metadata:
                    name: {{ $remoteService.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: app
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteService.revision | toJson }}
                  spec:
                    selector:
                      platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: app
                    ports:
                      - name: http
                        port: {{ $xr.spec.port | toJson }}
                        targetPort: http
            {{- end }}
            {{- template "report" list $remoteService $problems }}

            {{- /* remote-autoscaler: HorizontalPodAutoscaler */}}
            {{- $remoteAutoscaler := dict "key" "remote-autoscaler" "kind" "HorizontalPodAutoscaler" "ready" false
                "observed" ((index $observed "remote-autoscaler").resource | default dict) }}
            {{- $_ := set $remoteAutoscaler "name" (or $remoteAutoscaler.observed.spec.forProvider.manifest.metadata.name
                $xr.metadata.name) }}
            {{- $_ := set $remoteAutoscaler "off" (eq $xr.spec.autoscaling nil) }}
            {{- if $remoteAutoscaler.off }}
              {{- $_ := set $remoteAutoscaler "observed" dict }}
            {{- else }}
              {{- if not (or $remoteAutoscaler.observed $remoteDeployment.ready $remoteDeployment.off) }}
                {{- template "wait" list $remoteAutoscaler "remote-deployment to be ready" }}
              {{- end }}
              {{- if not (or $remoteAutoscaler.observed $remoteNamespace.ready $remoteNamespace.off) }}
                {{- template "wait" list $remoteAutoscaler "remote-namespace to be ready" }}
              {{- end }}
              {{- if not $remoteAutoscaler.missing }}
                {{- $_ := set $remoteAutoscaler "revision" (list "a75d02df" $xr.spec.target $xr.spec.autoscaling $remoteDeployment.name
                    $xr.spec.autoscaling.minReplicas $xr.spec.autoscaling.maxReplicas $xr.spec.autoscaling.targetCpuPercent | toJson
                    | sha256sum | trunc 16) }}
                {{- $_ := set $remoteAutoscaler "place" (printf " on %v" $xr.spec.target) }}
                {{- $_ := set $remoteAutoscaler "why" (or
                    (include "current" (list $remoteAutoscaler.observed $remoteAutoscaler.revision))
                    (include "condition" (list $remoteAutoscaler.observed "Synced"))
                    (include "current" (list $remoteAutoscaler.observed.status.atProvider.manifest $remoteAutoscaler.revision))
                    (include "ready/HorizontalPodAutoscaler" $remoteAutoscaler.observed.status.atProvider.manifest)
                    (include "alarm" (list $remoteAutoscaler.observed.status.atProvider.manifest "AbleToScale" "False"))
                    (include "ready/HorizontalPodAutoscaler+" $remoteAutoscaler.observed.status.atProvider.manifest)
                    (include "condition" (list $remoteAutoscaler.observed "Ready"))) }}
                {{- $_ := set $remoteAutoscaler "ready" (not $remoteAutoscaler.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "HorizontalPodAutoscaler-%v" $remoteAutoscaler.name) 63 $xr.spec.target
                  "HorizontalPodAutoscaler.autoscaling" $xr.metadata.namespace $remoteAutoscaler.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteAutoscaler.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-autoscaler
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteAutoscaler.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteAutoscaler.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: true
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "!(has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) && object.status.observedGeneration < object.metadata.generation) && !(has(object.status) && has(object.status.conditions) ? object.status.conditions : []).exists(item, has(item.type) && item.type == \"AbleToScale\" && has(item.status) && item.status == \"False\") && has(object.status) && has(object.status.conditions) && object.status.conditions.exists(item, has(item.type) && item.type == \"ScalingActive\" && ((has(item.status) && item.status == \"True\") || (has(item.reason) && item.reason == \"ScalingDisabled\")))"
              forProvider:
                manifest:
                  apiVersion: autoscaling/v2
                  kind: HorizontalPodAutoscaler
                  metadata:
                    name: {{ $remoteAutoscaler.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/workload: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: app
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteAutoscaler.revision | toJson }}
                  {{- if ne $xr.spec.autoscaling nil }}
                  spec:
                    scaleTargetRef:
                      apiVersion: apps/v1
                      kind: Deployment
                      name: {{ $remoteDeployment.name | toJson }}
                    minReplicas: {{ $xr.spec.autoscaling.minReplicas | toJson }}
                    maxReplicas: {{ $xr.spec.autoscaling.maxReplicas | toJson }}
                    metrics:
                      - type: Resource
                        resource:
                          name: cpu
                          target:
                            type: Utilization
                            averageUtilization: {{ $xr.spec.autoscaling.targetCpuPercent | toJson }}
                  {{- end }}
              {{- end }}
              {{- template "report" list $remoteAutoscaler $problems }}
            {{- end }}

            {{- /* the XR */}}
            ---
            apiVersion: platform.example.org/v1alpha1
            kind: Workload
            status:
              connected: {{ and
                  (or (ne (default "" $xr.spec.dataServiceRef) "") (gt (len $xr.spec.bindings) 0))
                  (or (eq (default "" $xr.spec.dataServiceRef) "") $dataService.ready) $bindingDataserviceLoop.ready | toJson }}
              target: {{ $xr.spec.target | toJson }}
              {{- if ne $xr.metadata.generation nil }}
              observedGeneration: {{ $xr.metadata.generation | toJson }}
              {{- end }}
            {{- if or $problems.waiting $problems.lookUps }}
            metadata:
              annotations:
                gotemplating.fn.crossplane.io/ready: "False"
            {{- end }}

            {{- /* conditions */}}
            {{- $messages := concat $problems.unready $problems.waiting }}
            {{- if gt (len $messages) 10 }}
              {{- $messages = append (slice $messages 0 10) (printf "and %d more" (sub (len $messages) 10)) }}
            {{- end }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ClaimConditions
            conditions:
              - type: Working
                {{- if $messages }}
                status: "False"
                reason: {{ if $problems.waiting }}Waiting{{ else }}Unready{{ end }}
                message: {{ join "; " $messages | toJson }}
                {{- else }}
                status: "True"
                reason: Available
                {{- end }}

            {{- define "alarm" }}
              {{- /* Says what a condition says, if it has the status that it should not. */}}
              {{- $type := index . 1 }}
              {{- $status := index . 2 }}
              {{- range (first .).status.conditions }}
                {{- if and (eq .type $type) (eq .status $status) }}{{ or .message .reason (printf "%s is %s" $type $status) }}{{ end }}
              {{- end }}
            {{- end }}

            {{- define "condition" }}
              {{- /* Says why a condition is not True for the current generation. */}}
              {{- $object := first . }}
              {{- $type := last . }}
              {{- $found := dict }}
              {{- range $object.status.conditions }}{{ if eq .type $type }}{{ $found = . }}{{ end }}{{ end }}
              {{- if ne $found.status "True" }}{{ or $found.message $found.reason (printf "it does not report %s yet" $type) }}
              {{- else if and (ne $found.observedGeneration nil) (lt (int64 $found.observedGeneration) (int64 $object.metadata.generation)) }}its latest change has not been applied
              {{- end }}
            {{- end }}

            {{- define "current" }}
              {{- /* Says why an object is not the revision that we want. Its health counts only once it is. */}}
              {{- $object := first . }}
              {{- if not $object }}it has not been created (if that lasts, the XR's events say why)
              {{- else if $object.metadata.deletionTimestamp }}it is being deleted
              {{- else if ne (dig "metadata" "annotations" "cdk8s-crossplane/revision" "" $object) (last .) }}its latest change has not been applied
              {{- end }}
            {{- end }}

            {{- define "fitName" }}
              {{- $text := first . }}
              {{- if and (le (len $text) (index . 1)) (regexMatch (last .) $text) }}
                {{- $text }}
              {{- else }}
                {{- template "hashedName" list $text (min (index . 1) 63) $text }}
              {{- end }}
            {{- end }}

            {{- define "hashedName" }}
              {{- /* A readable prefix, cut to fit, and a hash of what tells this name from others. */}}
              {{- $text := regexReplaceAll "[^a-z0-9]+" (lower (first .)) "-" | regexFind "[a-z].*" }}
              {{- $text | trunc (int (sub (index . 1) 9)) | trimSuffix "-" | default "x" }}-{{ slice . 2 | join "/" | sha256sum | trunc 8 }}
            {{- end }}

            {{- define "keep" }}
              {{- /* Crossplane deletes whatever a pass omits, so a resource with nothing to render from is sent as we last sent it. */}}
              {{- $object := last . }}
              {{- $kept := omit $object "status" }}
              {{- range $object.metadata.managedFields }}
                {{- if hasPrefix "apiextensions.crossplane.io/composed" .manager }}
                  {{- $kept = include "owned" (list $object .fieldsV1) | fromYaml }}
                {{- end }}
              {{- end }}
              {{- $annotations := merge (dict "gotemplating.fn.crossplane.io/composition-resource-name" (first .) "gotemplating.fn.crossplane.io/ready" "False") ($kept.metadata.annotations | default dict) }}
              {{- $metadata := merge (dict "annotations" $annotations) (pick $object.metadata "name" "namespace") (pick ($kept.metadata | default dict) "labels") }}
            ---
            {{ set (merge (pick $object "apiVersion" "kind") $kept) "metadata" $metadata | toJson }}
            {{- end }}

            {{- define "need" }}
              {{- /* Gives a resource an input, or else the value that it had last, or else makes it wait. */}}
              {{- $it := index . 0 }}
              {{- $name := index . 1 }}
              {{- $mayBeAbsent := eq (len .) 4 }}
              {{- if or (ne (index . 2) nil) (and $mayBeAbsent (index . 3)) }}
                {{- $_ := set $it.inputs $name (index . 2) }}
              {{- else }}
                {{- $last := dig "metadata" "annotations" "cdk8s-crossplane/inputs" "{}" $it.observed | fromYaml }}
                {{- if or (ne (index $last $name) nil) (and $mayBeAbsent (hasKey $last $name)) }}
                  {{- $_ := set $it.inputs $name (index $last $name) }}
                  {{- $_ := set $it "held" (append ($it.held | default list) $name) }}
                {{- else }}
                  {{- template "wait" list $it $name }}
                {{- end }}
              {{- end }}
            {{- end }}

            {{- define "owned" }}
              {{- /* The parts of a value that we applied, without what the API server and others have added. */}}
              {{- $value := first . }}
              {{- $fields := omit (last .) "." }}
              {{- if and $fields (kindIs "map" $value) }}{
                {{- range $key, $field := $value }}
                  {{- if hasKey $fields (print "f:" $key) }}{{ toJson $key }}: {{ template "owned" list $field (get $fields (print "f:" $key)) }}, {{ end }}
                {{- end }}}
              {{- else if and $fields (kindIs "slice" $value) (hasPrefix "k:" (first (keys $fields))) }}[
                {{- range $item := $value }}
                  {{- range $id, $itemFields := $fields }}
                    {{- if eq (toJson $item) (toJson (mergeOverwrite (deepCopy $item) (fromJson (trimPrefix "k:" $id)))) }}{{ template "owned" list $item $itemFields }}, {{ end }}
                  {{- end }}
                {{- end }}]
              {{- else }}{{ toJson $value }}
              {{- end }}
            {{- end }}

            {{- define "ready/Deployment" }}
              {{- $object := . }}
              {{- if not (and
                  (ne $object.status.observedGeneration nil)
                  (ne $object.metadata.generation nil)
                  (ge (float64 $object.status.observedGeneration) (float64 $object.metadata.generation))) }}
                {{- "its controller has not seen the current spec" }}
              {{- else if ne
                  (toJson (ternary $object.status.updatedReplicas 0 (ne $object.status.updatedReplicas nil)))
                  (toJson (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))) }}
                {{- printf "%v of %v replicas are up to date"
                    (ternary $object.status.updatedReplicas 0 (ne $object.status.updatedReplicas nil))
                    (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil)) }}
              {{- else if ne
                  (toJson (ternary $object.status.replicas 0 (ne $object.status.replicas nil)))
                  (toJson (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))) }}
                {{- "the rollout has not finished, and old replicas are still running" }}
              {{- else if ne
                  (toJson (ternary $object.status.availableReplicas 0 (ne $object.status.availableReplicas nil)))
                  (toJson (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))) }}
                {{- printf "%v of %v replicas are available"
                    (ternary $object.status.availableReplicas 0 (ne $object.status.availableReplicas nil))
                    (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil)) }}
              {{- end }}
            {{- end }}

            {{- define "ready/HorizontalPodAutoscaler" }}
              {{- $object := . }}
              {{- if and
                  (ne $object.status.observedGeneration nil)
                  (ne $object.metadata.generation nil)
                  (lt (float64 $object.status.observedGeneration) (float64 $object.metadata.generation)) }}
                {{- "its controller has not seen the current spec" }}
              {{- end }}
            {{- end }}

            {{- define "ready/HorizontalPodAutoscaler+" }}
              {{- $object := . }}
              {{- $holds2 := ne $object.status.conditions nil }}
              {{- if $holds2 }}
                {{- $holds := false }}
                {{- range $item := $object.status.conditions }}
                  {{- if and (eq $item.type "ScalingActive") (or (eq $item.status "True") (eq $item.reason "ScalingDisabled")) }}
                    {{- $holds = true }}
                  {{- end }}
                {{- end }}
                {{- $holds2 = $holds }}
              {{- end }}
              {{- if not $holds2 }}
                {{- $reason := first list }}
                {{- range $item := $object.status.conditions }}
                  {{- if and (eq $reason nil) (eq $item.type "ScalingActive") }}
                    {{- $reason = $item }}
                  {{- end }}
                {{- end }}
                {{- ternary $reason.message "it does not report ScalingActive yet" (ne $reason.message nil) }}
              {{- end }}
            {{- end }}

            {{- define "ready/Namespace" }}
              {{- $object := . }}
              {{- if ne $object.status.phase "Active" }}
                {{- printf "it is %v, not Active" (ternary $object.status.phase "new" (ne $object.status.phase nil)) }}
              {{- end }}
            {{- end }}

            {{- define "ready/Service" }}
              {{- $object := . }}
              {{- if not (or
                  (ne $object.spec.type "LoadBalancer")
                  (and (ne $object.status.loadBalancer.ingress nil) (gt (len $object.status.loadBalancer.ingress) 0))) }}
                {{- "its load balancer has no address" }}
              {{- end }}
            {{- end }}

            {{- define "ready/dataService" }}
              {{- $object := first . }}
              {{- $xr := last . }}
              {{- if and
                  (ne $object.status.observedGeneration nil)
                  (ne $object.metadata.generation nil)
                  (lt (float64 $object.status.observedGeneration) (float64 $object.metadata.generation)) }}
                {{- "its controller has not seen the current spec" }}
              {{- else if not (and (ne $object.status.target nil) (eq $object.status.target $xr.spec.target)) }}
                {{- ternary
                    (printf "it is on the cluster %v, and this workload is on %v" $object.status.target $xr.spec.target)
                    "its status is incomplete"
                    (ne $object.status.target nil) }}
              {{- end }}
            {{- end }}

            {{- define "report" }}
              {{- $it := first . }}
              {{- $problems := last . }}
              {{- if $it.missing }}
                {{- $_ := set $problems "waiting" (append $problems.waiting (printf "%s waits for %s" $it.key (join ", " (uniq $it.missing)))) }}
              {{- else if $it.held }}
                {{- $_ := set $problems "waiting" (append $problems.waiting (printf "%s keeps its last values and waits for %s" $it.key (join ", " (uniq $it.held)))) }}
              {{- end }}
              {{- if $it.why }}
                {{- $_ := set $problems "unready" (append $problems.unready (printf "%s %s is not ready: %.500s" $it.kind (print $it.name ($it.place | default "")) $it.why)) }}
              {{- end }}
            {{- end }}

            {{- define "wait" }}
              {{- $it := first . }}
              {{- $_ := set $it "missing" (append ($it.missing | default list) (last .)) }}
            {{- end }}
        kind: GoTemplate
        options:
          - missingkey=default
        source: Inline
      step: render
