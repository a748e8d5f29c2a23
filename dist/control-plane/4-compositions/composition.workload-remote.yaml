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
          templates:
            - |
              {{- /* compiler: cdk8s-crossplane, format: 1 */}}
              {{- $xr := .observed.composite.resource }}
              {{- $pass := dict "xr" $xr "observed" (default dict .observed.resources) "fetched" (default dict .requiredResources) "waiting" list "unready" list }}
              {{- $spec := $xr.spec }}
              {{- $xrName := $xr.metadata.name }}
              {{- $xrNamespace := $xr.metadata.namespace }}

              {{- /* resource: remote-namespace, kind: Namespace */}}
              {{- $namespace := dict "pass" $pass "key" "remote-namespace" "kind" "Namespace" "rule" "ready/Namespace" "name" $xrNamespace "target" $spec.target
                  "neverUpdated" true }}
              {{- template "observeObject" $namespace }}
              {{- template "judgeObject" list $namespace "92ac1079" $spec.target }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "%v-namespace" $xrName) 63 "Workload.platform.example.org" $xrNamespace $xrName "namespace") | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $namespace.name }}
                  {{- template "marks" $namespace }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                managementPolicies: [Observe, Create]
                watch: false
                readiness: { policy: DeriveFromCelQuery, celQuery: "has(object.status) && has(object.status.phase) && object.status.phase == \"Active\"" }
                forProvider: { manifest: { apiVersion: v1, kind: Namespace, metadata: { name: {{ toJson $namespace.name }} } } }
              {{- template "report" $namespace }}

              {{- /* lookUp: dataService, kind: DataService */}}
              {{- $dataService := dict "pass" $pass "key" "dataService" "apiVersion" "platform.example.org/v1alpha1" "kind" "DataService" "ready" false
                  "rule" "ready/dataService" "name" $spec.dataServiceRef "namespace" $xrNamespace }}
              {{- template "lookUp" $dataService }}
              {{- template "report" $dataService }}

              {{- /* forEach: spec.bindings */}}
              {{- $bindings := dict "pass" $pass "key" "binding-dataservice" "over" "spec.bindings" "outer" "" "items" dict
                  "problems" (add (len $pass.waiting) (len $pass.unready)) "collected" (dict "binding-dataservice.env" list) }}
              {{- range $bindingsItem := $spec.bindings }}
                {{- template "round" list $bindings $bindingsItem.prefix $bindingsItem }}
              {{- end }}
              {{- range $bindingsKey, $bindingsItem := $bindings.items }}

              {{- /* lookUp: binding-dataservice, kind: DataService */}}
                {{- $bindingDataservice := dict "pass" $pass "key" (print "binding-dataservice/" $bindingsKey) "apiVersion" "platform.example.org/v1alpha1"
                    "kind" "DataService" "ready" false "rule" "ready/dataService" "name" $bindingsItem.name "namespace" $xrNamespace }}
                {{- template "lookUp" $bindingDataservice }}
                {{- template "report" $bindingDataservice }}

              {{- /* collect: binding-dataservice.env */}}
                {{- $unit := dict "pass" $pass "key" "binding-dataservice.env" }}
                {{- template "await" list $unit "binding-dataservice.status.host" (ne $bindingDataservice.found.status.host nil) }}
                {{- template "await" list $unit "binding-dataservice.status.port" (ne $bindingDataservice.found.status.port nil) }}
                {{- template "await" list $unit "binding-dataservice.status.database" (ne $bindingDataservice.found.status.database nil) }}
                {{- template "await" list $unit "binding-dataservice.status.username" (ne $bindingDataservice.found.status.username nil) }}
                {{- template "await" list $unit "binding-dataservice.status.secretName" (ne $bindingDataservice.found.status.secretName nil) }}
                {{- if $unit.missing }}{{ $_ := unset (default dict $bindings.collected) "binding-dataservice.env" }}
                {{- else if ne (index (default dict $bindings.collected) "binding-dataservice.env") nil }}
                  {{- $_ := set $bindings.collected "binding-dataservice.env"
                      (append (index (default dict $bindings.collected) "binding-dataservice.env")
                        (list (dict "name" (dig "variables" "host" (printf "%v_HOST" $bindingsItem.prefix) $bindingsItem)
                          "value" $bindingDataservice.found.status.host)
                          (dict "name" (dig "variables" "port" (printf "%v_PORT" $bindingsItem.prefix) $bindingsItem)
                            "value" (print $bindingDataservice.found.status.port))
                          (dict "name" (dig "variables" "database" (printf "%v_NAME" $bindingsItem.prefix) $bindingsItem)
                            "value" $bindingDataservice.found.status.database)
                          (dict "name" (dig "variables" "username" (printf "%v_USER" $bindingsItem.prefix) $bindingsItem)
                            "value" $bindingDataservice.found.status.username)
                          (dict "name" (dig "variables" "password" (printf "%v_PASSWORD" $bindingsItem.prefix) $bindingsItem)
                            "valueFrom" (dict "secretKeyRef" (dict "name" $bindingDataservice.found.status.secretName "key" "password"))))) }}
                {{- end }}
              {{- end }}
              {{- $_ := set $bindings "ready" (eq $bindings.problems (add (len $pass.waiting) (len $pass.unready))) }}

              {{- /* forEach: concat(spec.dataServiceRef, ...) */}}
              {{- $loginDataserviceLoop := dict "pass" $pass "key" "login-dataservice" "over" "concat(spec.dataServiceRef, ...)" "outer" "" "items" dict
                  "collected" (dict "login-dataservice.versions" list) }}
              {{- range $loginDataserviceLoopItem := concat
                  (ternary (list (dict "prefix" "DB" "name" (default "" $spec.dataServiceRef))) nil (ne (default "" $spec.dataServiceRef) "") | default list)
                  $spec.bindings | default list }}
                {{- if eq $loginDataserviceLoopItem.prefix nil }}
                  {{- fail (printf "login-dataservice: %s is absent. Give it a fallback with orElse()." "concat(spec.dataServiceRef, ...)[].prefix") }}
                {{- end }}
                {{- template "round" list $loginDataserviceLoop $loginDataserviceLoopItem.prefix $loginDataserviceLoopItem }}
              {{- end }}
              {{- range $loginDataserviceLoopKey, $loginDataserviceLoopItem := $loginDataserviceLoop.items }}

              {{- /* lookUp: login-dataservice, kind: DataService */}}
                {{- $loginDataservice := dict "pass" $pass "key" (print "login-dataservice/" $loginDataserviceLoopKey) "apiVersion" "platform.example.org/v1alpha1"
                    "kind" "DataService" "ready" false "optional" true "name" $loginDataserviceLoopItem.name "namespace" $xrNamespace }}
                {{- template "lookUp" $loginDataservice }}
                {{- template "report" $loginDataservice }}

              {{- /* lookUp: login-dataservice-secret, kind: Secret */}}
                {{- $loginDataserviceSecret := dict "pass" $pass "key" (print "login-dataservice-secret/" $loginDataserviceLoopKey) "apiVersion" "v1"
                    "kind" "Secret" "ready" false "optional" true }}
                {{- template "await" list $loginDataserviceSecret "login-dataservice.status.secretVersionFrom" $loginDataservice.known }}
                {{- if not $loginDataserviceSecret.missing }}
                  {{- $_ := set $loginDataserviceSecret "name" $loginDataservice.found.status.secretVersionFrom }}
                  {{- $_ := set $loginDataserviceSecret "namespace" $xrNamespace }}
                  {{- template "lookUp" $loginDataserviceSecret }}
                {{- end }}
                {{- template "report" $loginDataserviceSecret }}

              {{- /* collect: login-dataservice.versions */}}
                {{- $unit := dict "pass" $pass "key" "login-dataservice.versions" }}
                {{- template "await" list $unit "login-dataservice.status.secretVersion" $loginDataservice.known }}
                {{- if and (not $unit.missing) (eq $loginDataservice.found.status.secretVersion nil) }}
                  {{- template "await" list $unit "login-dataservice-secret.metadata.resourceVersion" $loginDataserviceSecret.known }}
                {{- end }}
                {{- if $unit.missing }}{{ $_ := unset (default dict $loginDataserviceLoop.collected) "login-dataservice.versions" }}
                {{- else if ne (index (default dict $loginDataserviceLoop.collected) "login-dataservice.versions") nil }}
                  {{- $value := dict }}
                  {{- if ne $loginDataserviceLoopItem.prefix nil }}{{ $_ := set $value "prefix" $loginDataserviceLoopItem.prefix }}{{ end }}
                  {{- $value2 := ternary $loginDataservice.found.status.secretVersion $loginDataserviceSecret.found.metadata.resourceVersion
                      (ne $loginDataservice.found.status.secretVersion nil) }}
                  {{- if ne $value2 nil }}{{ $_ := set $value "version" $value2 }}{{ end }}
                  {{- $_ := set $loginDataserviceLoop.collected "login-dataservice.versions"
                      (append (index (default dict $loginDataserviceLoop.collected) "login-dataservice.versions") $value) }}
                {{- end }}
              {{- end }}

              {{- /* resource: remote-config, kind: ConfigMap */}}
              {{- $config := dict "pass" $pass "key" "remote-config" "kind" "ConfigMap" "name" (printf "%v-config" $xrName) "target" $spec.target }}
              {{- template "observeObject" $config }}
              {{- template "judgeObject" list $config "688138a3" $spec.target $spec.env }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "ConfigMap-%v" $config.name) 63 $spec.target "ConfigMap" $xrNamespace $config.name) | toJson }}
                labels: { cdk8s-crossplane/readiness: SuccessfulCreate }
                annotations:
                  crossplane.io/external-name: {{ toJson $config.name }}
                  {{- template "marks" $config }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: false
                readiness: { policy: SuccessfulCreate }
                forProvider:
                  manifest:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: {{ toJson $config.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels:
                        platform.example.org/workload: {{ toJson $xrName }}
                        app.kubernetes.io/component: app
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations:
                        cdk8s-crossplane/config-checksum: {{ toRawJson $spec.env | sha256sum | toJson }}
                        cdk8s-crossplane/revision: {{ toJson $config.revision }}
                    data: {{ toJson $spec.env }}
              {{- template "report" $config }}

              {{- /* resource: remote-deployment, kind: Deployment, after: remote-config remote-namespace */}}
              {{- $deployment := dict "pass" $pass "key" "remote-deployment" "kind" "Deployment" "rule" "ready/Deployment" "name" $xrName "target" $spec.target
                  "inputs" dict }}
              {{- template "observeObject" $deployment }}
              {{- $_ := set $deployment "trigger"
                  (index (default dict $deployment.observed.spec.forProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              {{- $unit := dict "pass" $pass "key" "remote-deployment.restartOn" }}
              {{- template "await" list $unit "login-dataservice.versions"
                  (ne (index (default dict $loginDataserviceLoop.collected) "login-dataservice.versions") nil) }}
              {{- if $unit.missing }}{{ template "report" $unit }}
              {{- else }}
                {{- $value := dict }}
                {{- range $item := index (default dict $loginDataserviceLoop.collected) "login-dataservice.versions" }}
                  {{- if ne $item.version nil }}
                    {{- if eq $item.prefix nil }}
                      {{- fail (printf "remote-deployment.restartOn: %s is absent. Give it a fallback with orElse()." "login-dataservice.versions[].prefix") }}
                    {{- end }}
                    {{- $_ := set $value $item.prefix $item.version }}
                  {{- end }}
                {{- end }}
                {{- if $value }}{{ $_ := set $deployment "trigger" (mergeOverwrite (fromJson (default "{}" $deployment.trigger)) $value | toJson) }}{{ end }}
              {{- end }}
              {{- template "need" list $deployment "remote-config.metadata.annotations.cdk8s-crossplane/config-checksum"
                  (index (default dict $config.observed.status.atProvider.manifest.metadata.annotations) "cdk8s-crossplane/config-checksum") }}
              {{- if ne (default "" $spec.dataServiceRef) "" }}
                {{- template "need" list $deployment "dataService.status.host" $dataService.found.status.host }}
                {{- template "need" list $deployment "dataService.status.port" $dataService.found.status.port }}
                {{- template "need" list $deployment "dataService.status.database" $dataService.found.status.database }}
                {{- template "need" list $deployment "dataService.status.username" $dataService.found.status.username }}
                {{- template "need" list $deployment "dataService.status.secretName" $dataService.found.status.secretName }}
              {{- end }}
              {{- if $spec.bindings }}
                {{- template "need" list $deployment "binding-dataservice.env" (index (default dict $bindings.collected) "binding-dataservice.env") }}
              {{- end }}
              {{- template "await" list $deployment "remote-namespace to be ready" (or $deployment.observed $namespace.ready) }}
              {{- if not $deployment.missing }}
                {{- template "judgeObject" list $deployment "ee25c3c9" $spec.target $spec.autoscaling $spec.replicas $spec.image $spec.port $config.name
                    $spec.dataServiceRef $spec.bindings $spec.cpu $spec.memory $spec.healthPath $deployment.inputs }}
                {{- template "awaitTrigger" list $deployment
                    (index (default dict $deployment.observed.status.atProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "Deployment-%v" $deployment.name) 63 $spec.target "Deployment.apps" $xrNamespace $deployment.name)
                    | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $deployment.name }}
                  {{- template "marks" $deployment }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: true
                readiness:
                  policy: DeriveFromCelQuery
                  celQuery:
                    "has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) &&
                    object.status.observedGeneration >= object.metadata.generation && (has(object.status) && has(object.status.updatedReplicas)
                    ? object.status.updatedReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status)
                    && has(object.status.replicas) ? object.status.replicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas
                    : 1) && (has(object.status) && has(object.status.availableReplicas) ? object.status.availableReplicas : 0) == (has(object.spec)
                    && has(object.spec.replicas) ? object.spec.replicas : 1)"
                forProvider:
                  manifest:
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata:
                      name: {{ toJson $deployment.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels: &labels
                        platform.example.org/workload: {{ toJson $xrName }}
                        app.kubernetes.io/component: app
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $deployment.revision }} }
                    spec:
                      {{- if eq $spec.autoscaling nil }}
                      replicas: {{ dig "spec" "replicas" 1 $xr | toJson }}
                      {{- end }}
                      selector: { matchLabels: { platform.example.org/workload: {{ toJson $xrName }}, app.kubernetes.io/component: app } }
                      template:
                        metadata:
                          labels: *labels
                          annotations:
                            cdk8s-crossplane/config-checksum: {{ index $deployment.inputs "remote-config.metadata.annotations.cdk8s-crossplane/config-checksum"
                                | toJson }}
                            {{- if ne $deployment.trigger nil }}
                            cdk8s-crossplane/restarted-on: {{ toJson $deployment.trigger }}
                            {{- end }}
                        spec:
                          automountServiceAccountToken: false
                          enableServiceLinks: false
                          securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
                          containers:
                          - name: app
                            image: {{ toJson $spec.image }}
                            ports: [{ name: http, containerPort: {{ toJson $spec.port }} }]
                            envFrom: [{ configMapRef: { name: {{ toJson $config.name }} } }]
                            env:
                            {{- $noEnv := " []" }}
                            {{- if ne (default "" $spec.dataServiceRef) "" }}
                            {{- $noEnv = "" }}
                            - { name: DB_HOST, value: {{ index $deployment.inputs "dataService.status.host" | toJson }} }
                            - { name: DB_PORT, value: {{ print (index $deployment.inputs "dataService.status.port") | toJson }} }
                            - { name: DB_NAME, value: {{ index $deployment.inputs "dataService.status.database" | toJson }} }
                            - { name: DB_USER, value: {{ index $deployment.inputs "dataService.status.username" | toJson }} }
                            - name: DB_PASSWORD
                              valueFrom: { secretKeyRef: { name: {{ index $deployment.inputs "dataService.status.secretName" | toJson }}, key: password } }
                            {{- end }}
                            {{- if $spec.bindings }}
                            {{- range index $deployment.inputs "binding-dataservice.env" }}
                            {{- range . }}
                            {{- $noEnv = "" }}
                            - {{ toJson . }}
                            {{- end }}
                            {{- end }}
                            {{- end }}
                            {{- $noEnv }}
                            resources:
                              requests: { cpu: {{ print $spec.cpu | toJson }}, memory: {{ print $spec.memory | toJson }} }
                              limits: { memory: {{ print $spec.memory | toJson }} }
                            securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
                            {{- if ne $spec.healthPath nil }}
                            readinessProbe:
                              httpGet: { path: {{ toJson $spec.healthPath }}, port: http }
                              periodSeconds: 5
                            {{- else }}
                            readinessProbe:
                              tcpSocket: { port: http }
                              periodSeconds: 5
                            {{- end }}
              {{- else if $deployment.observed }}
                {{- if $deployment.trigger }}
                  {{- template "keepWith" list $deployment
                      (dict "spec" (dict
                        "forProvider" (dict
                          "manifest" (dict
                            "spec" (dict "template" (dict "metadata" (dict "annotations" (dict "cdk8s-crossplane/restarted-on" $deployment.trigger)))))))) }}
                {{- else }}{{ template "keep" $deployment }}{{ end }}
              {{- end }}
              {{- template "report" $deployment }}

              {{- /* resource: remote-service, kind: Service */}}
              {{- $service := dict "pass" $pass "key" "remote-service" "kind" "Service" "rule" "ready/Service"
                  "name" (include "fitName" (list $xrName 63 "^[a-z]([-a-z0-9]*[a-z0-9])?$")) "target" $spec.target }}
              {{- template "observeObject" $service }}
              {{- template "judgeObject" list $service "338264b8" $spec.target $spec.port }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "Service-%v" $service.name) 63 $spec.target "Service" $xrNamespace $service.name) | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $service.name }}
                  {{- template "marks" $service }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: false
                readiness:
                  policy: DeriveFromCelQuery
                  celQuery:
                    "(!(has(object.spec) && has(object.spec.type) && object.spec.type == \"LoadBalancer\") || (has(object.status) && has(object.status.loadBalancer)
                    && has(object.status.loadBalancer.ingress) && size(object.status.loadBalancer.ingress) > 0))"
                forProvider:
                  manifest:
                    apiVersion: v1
                    kind: Service
                    metadata:
                      name: {{ toJson $service.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels:
                        platform.example.org/workload: {{ toJson $xrName }}
                        app.kubernetes.io/component: app
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $service.revision }} }
                    spec:
                      selector: { platform.example.org/workload: {{ toJson $xrName }}, app.kubernetes.io/component: app }
                      ports: [{ name: http, port: {{ toJson $spec.port }}, targetPort: http }]
              {{- template "report" $service }}

              {{- /* resource: remote-autoscaler, kind: HorizontalPodAutoscaler, after: remote-deployment remote-namespace */}}
              {{- $autoscaler := dict "pass" $pass "key" "remote-autoscaler" "kind" "HorizontalPodAutoscaler" "rule" "ready/HorizontalPodAutoscaler" "name" $xrName
                  "target" $spec.target }}
              {{- template "observeObject" $autoscaler }}
              {{- if ne $spec.autoscaling nil }}
                {{- template "await" list $autoscaler "remote-deployment to be ready" (or $autoscaler.observed $deployment.ready) }}
                {{- template "await" list $autoscaler "remote-namespace to be ready" (or $autoscaler.observed $namespace.ready) }}
                {{- if not $autoscaler.missing }}
                  {{- template "judgeObject" list $autoscaler "a75d02df" $spec.target $spec.autoscaling $deployment.name $spec.autoscaling.minReplicas
                      $spec.autoscaling.maxReplicas $spec.autoscaling.targetCpuPercent }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName"
                    (list (printf "HorizontalPodAutoscaler-%v" $autoscaler.name) 63 $spec.target "HorizontalPodAutoscaler.autoscaling" $xrNamespace $autoscaler.name)
                    | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $autoscaler.name }}
                  {{- template "marks" $autoscaler }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: true
                readiness:
                  policy: DeriveFromCelQuery
                  celQuery:
                    "!(has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation)
                    && object.status.observedGeneration < object.metadata.generation) && !(has(object.status) && has(object.status.conditions)
                    ? object.status.conditions : []).exists(item, has(item.type) && item.type == \"AbleToScale\" && has(item.status) && item.status
                    == \"False\") && has(object.status) && has(object.status.conditions) && object.status.conditions.exists(item, has(item.type)
                    && item.type == \"ScalingActive\" && ((has(item.status) && item.status == \"True\") || (has(item.reason) && item.reason
                    == \"ScalingDisabled\")))"
                forProvider:
                  manifest:
                    apiVersion: autoscaling/v2
                    kind: HorizontalPodAutoscaler
                    metadata:
                      name: {{ toJson $autoscaler.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels:
                        platform.example.org/workload: {{ toJson $xrName }}
                        app.kubernetes.io/component: app
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $autoscaler.revision }} }
                    spec:
                      scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ toJson $deployment.name }} }
                      minReplicas: {{ toJson $spec.autoscaling.minReplicas }}
                      maxReplicas: {{ toJson $spec.autoscaling.maxReplicas }}
                      metrics:
                      - type: Resource
                        resource: { name: cpu, target: { type: Utilization, averageUtilization: {{ toJson $spec.autoscaling.targetCpuPercent }} } }
                {{- end }}
                {{- template "report" $autoscaler }}
              {{- else }}{{ $_ := set (set $autoscaler "off" true) "observed" dict }}{{ end }}

              {{- /* xr: Workload */}}
              ---
              apiVersion: platform.example.org/v1alpha1
              kind: Workload
              status:
                connected: {{ and (or (ne (default "" $spec.dataServiceRef) "") (gt (len $spec.bindings) 0))
                    (or (eq (default "" $spec.dataServiceRef) "") $dataService.ready) $bindings.ready | toJson }}
                target: {{ toJson $spec.target }}
                {{- if ne $xr.metadata.generation nil }}
                observedGeneration: {{ toJson $xr.metadata.generation }}
                {{- end }}
                {{- template "verdict" $pass }}
            - |
              {{- define "await" }}
              {{- if not (last .) }}
                {{- $_ := set (first .) "missing" (append ((first .).missing | default list) (index . 1)) }}
              {{- end }}
              {{- end }}

              {{- define "awaitTrigger" }}
              {{- if and (first .).ready (ne (first .).trigger (last .)) }}
                {{- $_ := set (set (first .) "ready" false) "why" "its latest change has not been applied" }}
              {{- end }}
              {{- end }}

              {{- define "condition" }}
              {{- $found := dict }}
              {{- range (first .).status.conditions }}{{ if eq .type (last $) }}{{ $found = . }}{{ end }}{{ end }}
              {{- if ne $found.status "True" }}{{ or $found.message $found.reason (printf "it does not report %s yet" (last .)) }}
              {{- else if and (ne $found.observedGeneration nil) (lt (int64 $found.observedGeneration) (int64 (first .).metadata.generation)) -}}
                its latest change has not been applied
              {{- end }}
              {{- end }}

              {{- define "current" }}
              {{- $object := first . }}
              {{- if not $object }}it has not been created (if that lasts, the XR's events say why)
              {{- else if $object.metadata.deletionTimestamp }}it is being deleted
              {{- else if ne (dig "metadata" "annotations" "cdk8s-crossplane/revision" "" $object) (last .) }}its latest change has not been applied
              {{- end }}
              {{- end }}

              {{- define "fitName" }}
              {{- $text := first . }}
              {{- if and (le (len $text) (index . 1)) (regexMatch (last .) $text) }}{{ $text }}
              {{- else }}{{ template "hashedName" list $text (min (index . 1) 63) $text }}{{ end }}
              {{- end }}

              {{- define "generation" }}
              {{- $seen := (first .).status.observedGeneration }}{{ $now := (first .).metadata.generation }}
              {{- if ternary (last .) (lt (int $seen) (int $now)) (or (eq $seen nil) (eq $now nil)) }}its controller has not seen the current spec{{ end }}
              {{- end }}

              {{- define "hashedName" }}
              {{- $text := regexReplaceAll "[^a-z0-9]+" (lower (first .)) "-" | regexFind "[a-z].*" }}
              {{- $text | trunc (int (sub (index . 1) 9)) | trimSuffix "-" | default "x" }}-{{ slice . 2 | join "/" | sha256sum | trunc 8 }}
              {{- end }}

              {{- define "judgeObject" }}
              {{- $it := first . }}
              {{- $_ := set $it "revision" (or $it.revision (rest . | toJson | sha256sum | trunc 16)) }}
              {{- $_ := set $it "why"
                  (or (and (not $it.observed.status) "it has not been created (if that lasts, see the XR's events and the provider)")
                    (include "current" (list $it.observed $it.revision)) (include "condition" (list $it.observed "Synced"))
                    (and (not $it.neverUpdated) (include "current" (list $it.observed.status.atProvider.manifest $it.revision)))
                    (and $it.rule (include $it.rule (list $it.observed.status.atProvider.manifest $it.pass.xr))) (include "condition" (list $it.observed "Ready"))) }}
              {{- $_ := set $it "ready" (not (or $it.why $it.held)) }}
              {{- end }}

              {{- define "keep" }}
              {{- $kept := omit .observed "status" }}
              {{- range .observed.metadata.managedFields }}
                {{- if hasPrefix "apiextensions.crossplane.io/composed" .manager }}{{ $kept = include "owned" (list $.observed .fieldsV1) | fromYaml }}{{ end }}
              {{- end }}
              {{- $marks := dict "gotemplating.fn.crossplane.io/composition-resource-name" .key "gotemplating.fn.crossplane.io/ready" "False" }}
              {{- $metadata := merge (dict "annotations" $marks) (pick .observed.metadata "name" "namespace")
                  (pick ($kept.metadata | default dict) "labels" "annotations") }}
              ---
              {{ set (merge (pick .observed "apiVersion" "kind") $kept) "metadata" $metadata | toJson }}
              {{- end }}

              {{- define "keepWith" }}
              ---
              {{ mergeOverwrite (include "keep" (first .) | fromYaml) (last .) | toJson }}
              {{- end }}

              {{- define "lookUp" }}
              {{- $why := "" }}
              {{- $found := dict }}
              {{- if .name }}
                {{- $id := print .key "/" (and (ne .namespace .pass.xr.metadata.namespace) .namespace (print .namespace "/") | default "") .name }}
              ---
              apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
              kind: ExtraResources
              requirements: {{ dict $id (set (pick . "apiVersion" "kind" "namespace") "matchName" .name) | toJson }}
                {{- $found = (first ((index .pass.fetched $id).items | default list)).resource }}
                {{- if not (hasKey .pass.fetched $id) }}{{ $why = "it has not been fetched" }}
                {{- else if not $found }}{{ $why = ternary "" "it was not found" (hasKey . "optional") }}
                {{- else if $found.metadata.deletionTimestamp }}{{ $why = "it is being deleted" }}
                {{- else if .rule }}{{ $why = include .rule (list $found .pass.xr) }}{{ end }}
              {{- end }}
              {{- if $why }}{{ $_ := set . "why" $why }}{{ $_ := set .pass "lookUps" true }}
              {{- else if $found }}{{ $_ := set (set (set . "found" $found) "known" true) "ready" true }}
              {{- else }}{{ $_ := set (set . "off" true) "known" true }}{{ end }}
              {{- end }}

              {{- define "marks" }}
                  gotemplating.fn.crossplane.io/composition-resource-name: {{ toJson .key }}
                  gotemplating.fn.crossplane.io/ready: "{{ ternary "True" "False" .ready }}"
                  cdk8s-crossplane/revision: "{{ .revision }}"
                  {{- if hasKey . "inputs" }}
                  cdk8s-crossplane/inputs: {{ toJson .inputs | toJson }}
                  {{- end }}
              {{- end }}

              {{- define "need" }}
              {{- $it := first . }}
              {{- $name := index . 1 }}
              {{- $value := index . 2 }}
              {{- if and (eq $value nil) (not (and (eq (len .) 4) (last .))) }}
                {{- $last := dig "metadata" "annotations" "cdk8s-crossplane/inputs" "{}" $it.observed | fromYaml }}
                {{- $value = index $last $name }}
                {{- template "await" list $it $name (or (ne $value nil) (and (eq (len .) 4) (hasKey $last $name))) }}
                {{- $_ := set $it "held" (append ($it.held | default list) $name) }}
              {{- end }}
              {{- $_ := set $it.inputs $name $value }}
              {{- end }}

              {{- define "observeObject" }}
              {{- $_ := set (set . "ready" false) "observed" (default dict (index .pass.observed .key).resource) }}
              {{- $_ := set . "name" (or (and (not .neverUpdated) .observed.spec.forProvider.manifest.metadata.name) .name) }}
              {{- end }}

              {{- define "owned" }}
              {{- $value := first . }}
              {{- $fields := omit (last .) "." }}
              {{- if and $fields (kindIs "map" $value) }}{
                {{- range $key, $field := $value }}
                  {{- if hasKey $fields (print "f:" $key) }}{{ toJson $key }}: {{ template "owned" list $field (get $fields (print "f:" $key)) }}, {{ end }}
                {{- end }}}
              {{- else if and $fields (kindIs "slice" $value) (hasPrefix "k:" (first (keys $fields))) }}[
                {{- range $item := $value }}{{ range $id, $owned := $fields }}
                  {{- if eq (toJson $item) (toJson (mergeOverwrite (deepCopy $item) (fromJson (trimPrefix "k:" $id)))) }}
                    {{- template "owned" list $item $owned }}, {{ end }}
                {{- end }}{{ end }}]
              {{- else }}{{ toJson $value }}{{ end }}
              {{- end }}

              {{- define "pods" }}
              {{- if include "unwanted" (list . "Progressing" "False") }}. Its progress deadline has passed, with {{ int .status.availableReplicas }} of
                {{- printf " %d pods available and %d updated" (int .status.replicas) (int .status.updatedReplicas) }}{{ end }}
              {{- with include "unwanted" (list . "ReplicaFailure" "True") }}. Kubernetes says: {{ . }}
              {{- else }}. See kubectl -n {{ .metadata.namespace }} describe pods
                {{- $by := " -l " }}{{ range $key, $value := .spec.selector.matchLabels }}{{ print $by $key "=" $value }}{{ $by = "," }}{{ end }}
                {{- if ne .kind "Deployment" }}, or the {{ .kind }}'s events if it has no pods{{ end }}
              {{- end }}
              {{- end }}

              {{- define "ready/Deployment" }}
              {{- $it := first . }}
              {{- $specReplicas := ternary $it.spec.replicas 1 (ne $it.spec.replicas nil) }}
              {{- if $why := include "generation" (list $it true) }}{{ $why }}
              {{- else if ne (default 0 $it.status.updatedReplicas) $specReplicas }}
                {{- printf "%v of %v replicas are up to date" (default 0 $it.status.updatedReplicas) $specReplicas }}
                {{- template "pods" $it }}
              {{- else if ne (default 0 $it.status.replicas) $specReplicas }}
                {{- "the rollout has not finished, and old replicas are still running" }}
                {{- template "pods" $it }}
              {{- else if ne (default 0 $it.status.availableReplicas) $specReplicas }}
                {{- printf "%v of %v replicas are available" (default 0 $it.status.availableReplicas) $specReplicas }}
                {{- template "pods" $it }}
              {{- end }}
              {{- end }}

              {{- define "ready/HorizontalPodAutoscaler" }}
              {{- $it := first . }}
              {{- if $why := or (include "generation" (list $it false)) (include "unwanted" (list $it "AbleToScale" "False")) }}{{ $why }}
              {{- else }}
                {{- $holds := false }}
                {{- range $item := $it.status.conditions }}
                  {{- if and (eq $item.type "ScalingActive") (or (eq $item.status "True") (eq $item.reason "ScalingDisabled")) }}{{ $holds = true }}{{ end }}
                {{- end }}
                {{- if not $holds }}{{ include "condition" (list $it "ScalingActive") }}{{ end }}
              {{- end }}
              {{- end }}

              {{- define "ready/Namespace" }}
              {{- $it := first . }}
              {{- if ne $it.status.phase "Active" }}{{ printf "it is %v, not Active" (ternary $it.status.phase "new" (ne $it.status.phase nil)) }}{{ end }}
              {{- end }}

              {{- define "ready/Service" }}
              {{- $it := first . }}
              {{- if not (or (ne $it.spec.type "LoadBalancer") $it.status.loadBalancer.ingress) }}its load balancer has no address{{ end }}
              {{- end }}

              {{- define "ready/dataService" }}
              {{- $it := first . }}
              {{- $xr := last . }}
              {{- if $why := or (include "condition" (list $it "Synced")) (include "unwanted" (list $it "Working" "False")) (include "condition" (list $it "Ready"))
                  (include "generation" (list $it false)) }}{{ $why }}
              {{- else if not (and (ne $it.status.target nil) (eq $it.status.target $xr.spec.target)) }}
                {{- ternary (printf "it is on the cluster %v, and this workload is on %v" $it.status.target $xr.spec.target) "its status is incomplete"
                    (ne $it.status.target nil) }}
              {{- end }}
              {{- end }}

              {{- define "report" }}
              {{- if or .missing .held }}
                {{- $how := ternary "keeps its last values and waits" "waits" (not .missing) }}
                {{- $_ := printf "%s %s for %.2000s" .key $how (or .missing .held | uniq | join ", ") | append .pass.waiting | set .pass "waiting" }}
              {{- end }}
              {{- if .why }}
                {{- $on := and .target (print " on " .target) | default "" }}
                {{- $_ := printf "%s %s%s is not ready: %.500s" .kind .name $on .why | append .pass.unready | set .pass "unready" }}
              {{- end }}
              {{- end }}

              {{- define "round" }}
              {{- $loop := first . }}
              {{- $key := print $loop.outer (urlquery (index . 1)) }}
              {{- if and (hasKey $loop.items $key) (ne (toJson (get $loop.items $key)) (toJson (last .))) }}
                {{- fail (printf "%s: two different items of %s have the key \"%v\". Give each a key of its own." $loop.key $loop.over (index . 1)) }}
              {{- end }}
              {{- $_ := set $loop.items $key (last .) }}
              {{- end }}

              {{- define "unwanted" }}
              {{- range (first .).status.conditions }}
                {{- if and (eq .type (index $ 1)) (eq .status (last $)) }}{{ or .message .reason (printf "%s is %s" .type .status) }}{{ end }}
              {{- end }}
              {{- end }}

              {{- define "verdict" }}
              {{- if or .waiting .lookUps }}
              metadata: { annotations: { gotemplating.fn.crossplane.io/ready: "False" } }
              {{- end }}
              {{- $problems := concat .unready .waiting }}
              {{- if gt (len $problems) 10 }}
                {{- $problems = append (slice $problems 0 10) (printf "and %d more" (sub (len $problems) 10)) }}
              {{- end }}
              ---
              apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
              kind: ClaimConditions
              conditions:
              - type: Working
                {{- if $problems }}
                status: "False"
                reason: {{ if .waiting }}Waiting{{ else }}Unready{{ end }}
                message: {{ join "; " $problems | toJson }}
                {{- else }}
                status: "True"
                reason: Available
                {{- end }}
              {{- end }}
        kind: GoTemplate
        options:
          - missingkey=default
        source: Inline
      step: render
