apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    platform.example.org/backing: in-cluster
    platform.example.org/placement: local
  name: dataservice-local
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: DataService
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
              {{- $pass := dict "xr" $xr "observed" (default dict .observed.resources) "waiting" list "unready" list }}
              {{- $spec := $xr.spec }}
              {{- $xrName := $xr.metadata.name }}
              {{- $xrNamespace := $xr.metadata.namespace }}

              {{- /* resource: credentials, kind: Secret */}}
              {{- $credentials := dict "pass" $pass "key" "credentials" "kind" "Secret" "name" (printf "%v-credentials" $xrName) }}
              {{- template "observe" $credentials }}
              {{- if eq $spec.existingSecret nil }}
                {{- $_ := set $credentials "trigger" (index (default dict $credentials.observed.metadata.annotations) "cdk8s-crossplane/renewed-on") }}
                {{- if ne $spec.passwordRotation nil }}
                  {{- $value := print $spec.passwordRotation }}
                  {{- if $value }}{{ $_ := set (set $credentials "renews" (ne $credentials.trigger $value)) "trigger" $value }}{{ end }}
                {{- end }}
                {{- $_ := set $credentials "generated"
                    (dict "password" (or (and (not $credentials.renews) (default "" $credentials.observed.data.password | b64dec))
                      (regexFind ".*[0-9].*" (randAlphaNum 32)) (regexFind ".*[0-9].*" (randAlphaNum 32)) (randAlphaNum 32))) }}
                {{- template "judge" list $credentials "57963bd2" $spec.database }}
                {{- template "awaitTrigger" list $credentials (index (default dict $credentials.observed.metadata.annotations) "cdk8s-crossplane/renewed-on") }}
              ---
              apiVersion: v1
              kind: Secret
              metadata:
                name: {{ toJson $credentials.name }}
                labels:
                  platform.example.org/dataservice: {{ toJson $xrName }}
                  app.kubernetes.io/component: database
                  app.kubernetes.io/name: {{ toJson $xrName }}
                annotations:
                  {{- if ne $credentials.trigger nil }}
                  cdk8s-crossplane/renewed-on: {{ toJson $credentials.trigger }}
                  {{- end }}
                  {{- template "marks" $credentials }}
              data:
                username: {{ b64enc $spec.database | toJson }}
                password: {{ b64enc $credentials.generated.password | toJson }}
                database: {{ b64enc $spec.database | toJson }}
                {{- template "report" $credentials }}
              {{- else }}{{ $_ := set (set $credentials "off" true) "observed" dict }}{{ end }}

              {{- /* resource: service, kind: Service */}}
              {{- $service := dict "pass" $pass "key" "service" "kind" "Service" "rule" "ready/Service"
                  "name" (include "fitName" (list $xrName 63 "^[a-z]([-a-z0-9]*[a-z0-9])?$")) }}
              {{- template "observe" $service }}
              {{- template "judge" list $service "ca071f01" }}
              ---
              apiVersion: v1
              kind: Service
              metadata:
                name: {{ toJson $service.name }}
                labels:
                  platform.example.org/dataservice: {{ toJson $xrName }}
                  app.kubernetes.io/component: database
                  app.kubernetes.io/name: {{ toJson $xrName }}
                annotations:
                  {{- template "marks" $service }}
              spec:
                selector: { platform.example.org/dataservice: {{ toJson $xrName }}, app.kubernetes.io/component: database }
                ports: [{ name: postgres, port: 5432, targetPort: postgres }]
              {{- template "report" $service }}

              {{- /* resource: server, kind: StatefulSet, after: credentials service */}}
              {{- $server := dict "pass" $pass "key" "server" "kind" "StatefulSet" "rule" "ready/StatefulSet"
                  "name" (include "fitName" (list $xrName 52 "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")) }}
              {{- template "observe" $server }}
              {{- $_ := set $server "trigger" (index (default dict $server.observed.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              {{- $value := dict }}
              {{- $value2 := first list }}
              {{- if ne $spec.existingSecret nil }}{{ $value2 = ternary (print $spec.passwordRotation) nil (ne $spec.passwordRotation nil) }}
              {{- else }}{{ $value2 = index (default dict (index $pass.observed "credentials").resource.metadata.annotations) "cdk8s-crossplane/renewed-on" }}{{ end }}
              {{- if ne $value2 nil }}{{ $_ := set $value "rotation" $value2 }}{{ end }}
              {{- if $value }}{{ $_ := set $server "trigger" (mergeOverwrite (fromJson (default "{}" $server.trigger)) $value | toJson) }}{{ end }}
              {{- template "await" list $server "credentials to be ready" (or $server.observed $credentials.ready $credentials.off) }}
              {{- template "await" list $server "service to be ready" (or $server.observed $service.ready) }}
              {{- if not $server.missing }}
                {{- template "judge" list $server "7624c401" $service.name $spec.version $spec.database $spec.existingSecret $credentials.name $spec.size }}
                {{- template "awaitTrigger" list $server (index (default dict $server.observed.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
                {{- $_ := set $server "itself" $server.observed }}
              ---
              apiVersion: apps/v1
              kind: StatefulSet
              metadata:
                name: {{ toJson $server.name }}
                labels: &labels
                  platform.example.org/dataservice: {{ toJson $xrName }}
                  app.kubernetes.io/component: database
                  app.kubernetes.io/name: {{ toJson $xrName }}
                annotations:
                  {{- template "marks" $server }}
              spec:
                replicas: 1
                serviceName: {{ toJson $service.name }}
                podManagementPolicy: Parallel
                persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Retain }
                selector: { matchLabels: { platform.example.org/dataservice: {{ toJson $xrName }}, app.kubernetes.io/component: database } }
                template:
                  metadata:
                    labels: *labels
                    {{- if ne $server.trigger nil }}
                    annotations:
                      cdk8s-crossplane/restarted-on: {{ toJson $server.trigger }}
                    {{- end }}
                  spec:
                    automountServiceAccountToken: false
                    enableServiceLinks: false
                    terminationGracePeriodSeconds: 60
                    securityContext:
                      runAsNonRoot: true
                      seccompProfile: { type: RuntimeDefault }
                      runAsUser: 999
                      runAsGroup: 999
                      fsGroup: 999
                      fsGroupChangePolicy: OnRootMismatch
                    initContainers:
                    - name: set-password
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $spec.version | toJson }}
                      env: &env
                      - { name: POSTGRES_USER, value: {{ toJson $spec.database }} }
                      - { name: POSTGRES_DB, value: {{ toJson $spec.database }} }
                      - name: POSTGRES_PASSWORD
                        valueFrom: { secretKeyRef: { name: {{ dig "spec" "existingSecret" $credentials.name $xr | toJson }}, key: password } }
                      - name: PGDATA
                        value: {{ printf "%v/pgdata" (ternary "/var/lib/postgresql" "/var/lib/postgresql/data" (eq $spec.version "18")) | toJson }}
                      - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
                      resources: &resources
                        requests:
                          cpu: {{ index (dict "small" "250m" "medium" "1" "large" "2") $spec.size | toJson }}
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $spec.size | toJson }}
                        limits:
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $spec.size | toJson }}
                      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
                      volumeMounts: &volumeMounts
                      - name: data
                        mountPath: {{ ternary "/var/lib/postgresql" "/var/lib/postgresql/data" (eq $spec.version "18") | toJson }}
                      - { name: shared-memory, mountPath: /dev/shm }
                      command:
                      - sh
                      - "-c"
                      - |
                        set -eu
                        [ -s "$PGDATA/PG_VERSION" ] || exit 0
                        chmod 0700 "$PGDATA"
                        socket=$(mktemp -d)
                        pg_ctl start --wait --timeout=86400 --options="-c listen_addresses='' -c port=5432 -c unix_socket_directories=$socket"
                        trap 'pg_ctl stop --wait --timeout=86400 --mode=fast' EXIT
                        psql --no-psqlrc --host="$socket" --port=5432 --username="$POSTGRES_USER" --dbname="$POSTGRES_DB" --set=ON_ERROR_STOP=1 <<'SQL'
                        \getenv password POSTGRES_PASSWORD
                        SET log_min_error_statement = panic;
                        SET log_statement = none;
                        ALTER ROLE CURRENT_USER PASSWORD :'password';
                        SQL
                    containers:
                    - name: postgres
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $spec.version | toJson }}
                      env: *env
                      resources: *resources
                      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
                      volumeMounts: *volumeMounts
                      ports: [{ name: postgres, containerPort: 5432 }]
                      readinessProbe:
                        exec: { command: [sh, "-c", "pg_isready --quiet --host=\"$POD_IP\" --username=\"$POSTGRES_USER\" --dbname=\"$POSTGRES_DB\""] }
                        periodSeconds: 5
                        timeoutSeconds: 5
                    volumes:
                    - name: shared-memory
                      emptyDir:
                        medium: Memory
                        sizeLimit: {{ index (dict "small" "128Mi" "medium" "512Mi" "large" "2Gi") $spec.size | toJson }}
                volumeClaimTemplates:
                - metadata: { name: data }
                  spec:
                    accessModes: [ReadWriteOnce]
                    resources:
                      requests:
                        {{- $storage := (first (default list $server.itself.spec.volumeClaimTemplates)).spec.resources.requests.storage }}
                        {{- if eq $storage nil }}{{ $storage = index (dict "small" "5Gi" "medium" "20Gi" "large" "100Gi") $spec.size }}{{ end }}
                        storage: {{ toJson $storage }}
              {{- end }}
              {{- template "report" $server }}

              {{- /* resource: prober, kind: Deployment, after: server */}}
              {{- $prober := dict "pass" $pass "key" "prober" "kind" "Deployment" "rule" "ready/prober" "name" (printf "%v-prober" $xrName) }}
              {{- template "observe" $prober }}
              {{- $_ := set $prober "trigger" (index (default dict $prober.observed.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              {{- $value := dict }}
              {{- $value2 := first list }}
              {{- if ne $spec.existingSecret nil }}{{ $value2 = ternary (print $spec.passwordRotation) nil (ne $spec.passwordRotation nil) }}
              {{- else }}{{ $value2 = index (default dict (index $pass.observed "credentials").resource.metadata.annotations) "cdk8s-crossplane/renewed-on" }}{{ end }}
              {{- if ne $value2 nil }}{{ $_ := set $value "rotation" $value2 }}{{ end }}
              {{- if $value }}{{ $_ := set $prober "trigger" (mergeOverwrite (fromJson (default "{}" $prober.trigger)) $value | toJson) }}{{ end }}
              {{- template "await" list $prober "server to be ready" (or $prober.observed $server.ready) }}
              {{- if not $prober.missing }}
                {{- template "judge" list $prober "8eb6d1ce" $spec.version $service.name $spec.database $spec.existingSecret $credentials.name }}
                {{- template "awaitTrigger" list $prober (index (default dict $prober.observed.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              ---
              apiVersion: apps/v1
              kind: Deployment
              metadata:
                name: {{ toJson $prober.name }}
                labels: &labels
                  platform.example.org/dataservice: {{ toJson $xrName }}
                  app.kubernetes.io/component: prober
                  app.kubernetes.io/name: {{ toJson $xrName }}
                annotations:
                  {{- template "marks" $prober }}
              spec:
                replicas: 1
                selector: { matchLabels: { platform.example.org/dataservice: {{ toJson $xrName }}, app.kubernetes.io/component: prober } }
                template:
                  metadata:
                    labels: *labels
                    {{- if ne $prober.trigger nil }}
                    annotations:
                      cdk8s-crossplane/restarted-on: {{ toJson $prober.trigger }}
                    {{- end }}
                  spec:
                    automountServiceAccountToken: false
                    enableServiceLinks: false
                    terminationGracePeriodSeconds: 1
                    securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault }, runAsUser: 65534 }
                    containers:
                    - name: prober
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $spec.version | toJson }}
                      command: [sleep, "2147483647"]
                      env:
                      - { name: PGHOST, value: {{ printf "%v.%v.svc" $service.name $xrNamespace | toJson }} }
                      - { name: PGPORT, value: "5432" }
                      - { name: PGUSER, value: {{ toJson $spec.database }} }
                      - { name: PGDATABASE, value: {{ toJson $spec.database }} }
                      - { name: CREDENTIALS_DIR, value: /var/run/credentials }
                      readinessProbe:
                        exec:
                          command:
                          - sh
                          - "-c"
                          - |
                            password=$(cat "$CREDENTIALS_DIR/password" && echo .) || exit 1
                            password=${password%.}
                            PGPASSWORD=$password PGCONNECT_TIMEOUT=5 psql --no-psqlrc --no-password --quiet --output=/dev/null --command='SELECT 1'
                        periodSeconds: 10
                        timeoutSeconds: 8
                        failureThreshold: 2
                      resources: { requests: { cpu: "5m", memory: "16Mi" }, limits: { memory: "64Mi" } }
                      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] }, readOnlyRootFilesystem: true }
                      volumeMounts: [{ name: credentials, mountPath: /var/run/credentials, readOnly: true }]
                    volumes: [{ name: credentials, secret: { secretName: {{ dig "spec" "existingSecret" $credentials.name $xr | toJson }} } }]
              {{- end }}
              {{- template "report" $prober }}

              {{- /* xr: DataService */}}
              ---
              apiVersion: platform.example.org/v1alpha1
              kind: DataService
              status:
                {{- if ne (index $pass.observed "credentials").resource.metadata.resourceVersion nil }}
                secretVersion: {{ toJson (index $pass.observed "credentials").resource.metadata.resourceVersion }}
                {{- end }}
                secretVersionFrom: {{ default "" $spec.existingSecret | toJson }}
                host: {{ printf "%v.%v.svc" $service.name $xrNamespace | toJson }}
                port: 5432
                database: {{ toJson $spec.database }}
                username: {{ toJson $spec.database }}
                secretName: {{ dig "spec" "existingSecret" $credentials.name $xr | toJson }}
                target: local
                tls: false
                caCertificate: ""
                {{- if ne $xr.metadata.generation nil }}
                observedGeneration: {{ toJson $xr.metadata.generation }}
                {{- end }}
              {{- template "verdict" $pass }}
              - type: LoginWorks
                {{- $unit := dict "pass" $pass "key" "LoginWorks" }}
                {{- if and (not $prober.ready) $server.ready }}{{ template "await" list $unit "prober.status.conditions" $prober.observed }}{{ end }}
                {{- if $unit.missing }}
                status: Unknown
                reason: Waiting
                message: {{ print "waits for " (join ", " (uniq $unit.missing)) | toJson }}
                {{- else }}
                status: {{ ternary "True" "False" $prober.ready | toJson }}
                {{- if $prober.ready }}
                reason: LoggedIn
                {{- else if $server.ready }}
                {{- $reason := false }}
                {{- range $item := $prober.observed.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}{{ $reason = true }}{{ end }}
                {{- end }}
                reason: {{ ternary "LoginFailed" "ProberNotReady" (and $reason (lt (float64 $prober.observed.status.availableReplicas) (float64 1))) | toJson }}
                {{- else }}
                reason: ServerNotReady
                {{- end }}
                {{- if and $server.ready (not $prober.ready) }}
                {{- $message := false }}
                {{- range $item := $prober.observed.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}{{ $message = true }}{{ end }}
                {{- end }}
                {{- if and $message (lt (float64 $prober.observed.status.availableReplicas) (float64 1)) }}
                message: {{ printf
                    (print "The server is up, but the prober has not logged in with the password in the Secret %v."
                      " The events of its pod have the server's answer.") (dig "spec" "existingSecret" $credentials.name $xr) | toJson }}
                {{- else }}
                message: "The server is up, and the prober is starting. If that lasts, the events of its pod say why."
                {{- end }}
                {{- end }}
                {{- end }}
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

              {{- define "judge" }}
              {{- $it := first . }}
              {{- $_ := set $it "revision" (or $it.revision (rest . | toJson | sha256sum | trunc 16)) }}
              {{- $_ := set $it "why" (or (include "current" (list $it.observed $it.revision)) (and $it.rule (include $it.rule (list $it.observed $it.pass.xr)))) }}
              {{- $_ := set $it "ready" (not (or $it.why $it.held)) }}
              {{- end }}

              {{- define "marks" }}
                  gotemplating.fn.crossplane.io/composition-resource-name: {{ toJson .key }}
                  gotemplating.fn.crossplane.io/ready: "{{ ternary "True" "False" .ready }}"
                  cdk8s-crossplane/revision: "{{ .revision }}"
                  {{- if hasKey . "inputs" }}
                  cdk8s-crossplane/inputs: {{ toJson .inputs | toJson }}
                  {{- end }}
              {{- end }}

              {{- define "observe" }}
              {{- $_ := set (set . "ready" false) "observed" (default dict (index .pass.observed .key).resource) }}
              {{- $_ := set . "name" (or .observed.metadata.name .name) }}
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

              {{- define "ready/Service" }}
              {{- $it := first . }}
              {{- if not (or (ne $it.spec.type "LoadBalancer") $it.status.loadBalancer.ingress) }}its load balancer has no address{{ end }}
              {{- end }}

              {{- define "ready/StatefulSet" }}
              {{- $it := first . }}
              {{- $specReplicas := ternary $it.spec.replicas 1 (ne $it.spec.replicas nil) }}
              {{- if $why := include "generation" (list $it true) }}{{ $why }}
              {{- else if lt (default 0 $it.status.updatedReplicas) (sub $specReplicas (default 0 $it.spec.updateStrategy.rollingUpdate.partition)) }}
                {{- printf "%v of %v replicas are up to date" (default 0 $it.status.updatedReplicas) $specReplicas }}
                {{- template "pods" $it }}
              {{- else if not (and (eq (default 0 $it.status.replicas) $specReplicas) (eq (default 0 $it.status.availableReplicas) $specReplicas)) }}
                {{- printf "%v of %v replicas are available" (default 0 $it.status.availableReplicas) $specReplicas }}
                {{- template "pods" $it }}
              {{- end }}
              {{- end }}

              {{- define "ready/prober" }}
              {{- $it := first . }}
              {{- $specReplicas := ternary $it.spec.replicas 1 (ne $it.spec.replicas nil) }}
              {{- if $why := include "generation" (list $it false) }}{{ $why }}
              {{- else if lt (default 0 $it.status.availableReplicas) 1 }}
                {{- $reason := false }}
                {{- range $item := $it.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}{{ $reason = true }}{{ end }}
                {{- end }}
                {{- ternary "it cannot log in with the password in the Secret, so the server is down or has another password" "it has not logged in yet" $reason }}
              {{- else if $why := include "generation" (list $it true) }}{{ $why }}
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
