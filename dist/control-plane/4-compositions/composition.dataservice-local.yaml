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
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            {{- $problems := dict "waiting" list "unready" list }}

            {{- /* credentials: Secret */}}
            {{- $credentials := dict "key" "credentials" "kind" "Secret" "ready" false
                "observed" ((index $observed "credentials").resource | default dict) }}
            {{- $_ := set $credentials "name" (or $credentials.observed.metadata.name (printf "%v-credentials" $xr.metadata.name)) }}
            {{- $_ := set $credentials "off" (ne $xr.spec.existingSecret nil) }}
            {{- if $credentials.off }}
              {{- $_ := set $credentials "observed" dict }}
            {{- else }}
              {{- $_ := set $credentials "generated" dict }}
              {{- $_ := set $credentials.generated "password" (or
                  ($credentials.observed.data.password | default "" | b64dec)
                  (randAlphaNum 32)) }}
              {{- $_ := set $credentials "revision" (list "57963bd2" $xr.spec.database | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $credentials "why" (include "current" (list $credentials.observed $credentials.revision)) }}
              {{- $_ := set $credentials "ready" (not $credentials.why) }}
            ---
            apiVersion: v1
            kind: Secret
            metadata:
              name: {{ $credentials.name | toJson }}
              labels:
                platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                app.kubernetes.io/component: database
                app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
              annotations:
                gotemplating.fn.crossplane.io/composition-resource-name: credentials
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $credentials.ready | toJson }}
                cdk8s-crossplane/revision: {{ $credentials.revision | toJson }}
            data:
              username: {{ b64enc $xr.spec.database | toJson }}
              password: {{ b64enc $credentials.generated.password | toJson }}
              database: {{ b64enc $xr.spec.database | toJson }}
              {{- template "report" list $credentials $problems }}
            {{- end }}

            {{- /* service: Service */}}
            {{- $service := dict "key" "service" "kind" "Service" "ready" false
                "observed" ((index $observed "service").resource | default dict) }}
            {{- $_ := set $service "name" (or $service.observed.metadata.name (include "fitName" (list $xr.metadata.name 63
                "^[a-z]([-a-z0-9]*[a-z0-9])?$"))) }}
            {{- $_ := set $service "revision" (list "ca071f01" | toJson | sha256sum | trunc 16) }}
            {{- $_ := set $service "why" (or
                (include "current" (list $service.observed $service.revision))
                (include "ready/Service" $service.observed)) }}
            {{- $_ := set $service "ready" (not $service.why) }}
            ---
            apiVersion: v1
            kind: Service
            metadata:
              name: {{ $service.name | toJson }}
              labels:
                platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                app.kubernetes.io/component: database
                app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
              annotations:
                gotemplating.fn.crossplane.io/composition-resource-name: service
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $service.ready | toJson }}
                cdk8s-crossplane/revision: {{ $service.revision | toJson }}
            spec:
              selector:
                platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                app.kubernetes.io/component: database
              ports:
                - name: postgres
                  port: 5432
                  targetPort: postgres
            {{- template "report" list $service $problems }}

            {{- /* server: StatefulSet */}}
            {{- $server := dict "key" "server" "kind" "StatefulSet" "ready" false
                "observed" ((index $observed "server").resource | default dict) }}
            {{- $_ := set $server "name" (or $server.observed.metadata.name (include "fitName" (list $xr.metadata.name 52
                "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) }}
            {{- if not (or $server.observed $credentials.ready $credentials.off) }}
              {{- template "wait" list $server "credentials to be ready" }}
            {{- end }}
            {{- if not (or $server.observed $service.ready $service.off) }}
              {{- template "wait" list $server "service to be ready" }}
            {{- end }}
            {{- if not $server.missing }}
              {{- $_ := set $server "revision" (list "7624c401" $service.name $xr.spec.version $xr.spec.database $xr.spec.existingSecret
                  $credentials.name $xr.spec.size | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $server "why" (or
                  (include "current" (list $server.observed $server.revision))
                  (include "ready/StatefulSet" $server.observed)) }}
              {{- $_ := set $server "ready" (not $server.why) }}
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            metadata:
              name: {{ $server.name | toJson }}
              labels:
                platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                app.kubernetes.io/component: database
                app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
              annotations:
                gotemplating.fn.crossplane.io/composition-resource-name: server
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $server.ready | toJson }}
                cdk8s-crossplane/revision: {{ $server.revision | toJson }}
            spec:
              replicas: 1
              serviceName: {{ $service.name | toJson }}
              podManagementPolicy: Parallel
              persistentVolumeClaimRetentionPolicy:
                whenDeleted: Retain
                whenScaled: Retain
              selector:
                matchLabels:
                  platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                  app.kubernetes.io/component: database
              template:
                metadata:
                  labels:
                    platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                    app.kubernetes.io/component: database
                    app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                spec:
                  automountServiceAccountToken: false
                  enableServiceLinks: false
                  terminationGracePeriodSeconds: 60
                  securityContext:
                    runAsNonRoot: true
                    seccompProfile:
                      type: RuntimeDefault
                    runAsUser: 999
                    runAsGroup: 999
                    fsGroup: 999
                    fsGroupChangePolicy: OnRootMismatch
                  initContainers:
                    - name: set-password
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $xr.spec.version | toJson }}
                      env:
                        - name: POSTGRES_USER
                          value: {{ $xr.spec.database | toJson }}
                        - name: POSTGRES_DB
                          value: {{ $xr.spec.database | toJson }}
                        - name: POSTGRES_PASSWORD
                          valueFrom:
                            secretKeyRef:
                              name: {{ ternary $xr.spec.existingSecret $credentials.name (ne $xr.spec.existingSecret nil) | toJson }}
                              key: password
                        - name: PGDATA
                          value: {{ printf "%v/pgdata" (ternary "/var/lib/postgresql" "/var/lib/postgresql/data"
                              (eq $xr.spec.version "18")) | toJson }}
                        - name: POD_IP
                          valueFrom:
                            fieldRef:
                              fieldPath: status.podIP
                      resources:
                        requests:
                          cpu: {{ index (dict "small" "250m" "medium" "1" "large" "2") $xr.spec.size | toJson }}
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $xr.spec.size | toJson }}
                        limits:
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $xr.spec.size | toJson }}
                      securityContext:
                        allowPrivilegeEscalation: false
                        capabilities:
                          drop:
                            - ALL
                      volumeMounts:
                        - name: data
                          {{- if eq $xr.spec.version "18" }}
                          mountPath: /var/lib/postgresql
                          {{- else }}
                          mountPath: /var/lib/postgresql/data
                          {{- end }}
                        - name: shared-memory
                          mountPath: /dev/shm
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
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $xr.spec.version | toJson }}
                      env:
                        - name: POSTGRES_USER
                          value: {{ $xr.spec.database | toJson }}
                        - name: POSTGRES_DB
                          value: {{ $xr.spec.database | toJson }}
                        - name: POSTGRES_PASSWORD
                          valueFrom:
                            secretKeyRef:
                              name: {{ ternary $xr.spec.existingSecret $credentials.name (ne $xr.spec.existingSecret nil) | toJson }}
                              key: password
                        - name: PGDATA
                          value: {{ printf "%v/pgdata" (ternary "/var/lib/postgresql" "/var/lib/postgresql/data"
                              (eq $xr.spec.version "18")) | toJson }}
                        - name: POD_IP
                          valueFrom:
                            fieldRef:
                              fieldPath: status.podIP
                      resources:
                        requests:
                          cpu: {{ index (dict "small" "250m" "medium" "1" "large" "2") $xr.spec.size | toJson }}
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $xr.spec.size | toJson }}
                        limits:
                          memory: {{ index (dict "small" "512Mi" "medium" "2Gi" "large" "8Gi") $xr.spec.size | toJson }}
                      securityContext:
                        allowPrivilegeEscalation: false
                        capabilities:
                          drop:
                            - ALL
                      volumeMounts:
                        - name: data
                          {{- if eq $xr.spec.version "18" }}
                          mountPath: /var/lib/postgresql
                          {{- else }}
                          mountPath: /var/lib/postgresql/data
                          {{- end }}
                        - name: shared-memory
                          mountPath: /dev/shm
                      ports:
                        - name: postgres
                          containerPort: 5432
                      readinessProbe:
                        exec:
                          command:
                            - sh
                            - "-c"
                            - "pg_isready --quiet --host=\"$POD_IP\" --username=\"$POSTGRES_USER\" --dbname=\"$POSTGRES_DB\""
                        periodSeconds: 5
                        timeoutSeconds: 5
                  volumes:
                    - name: shared-memory
                      emptyDir:
                        medium: Memory
                        sizeLimit: {{ index (dict "small" "128Mi" "medium" "512Mi" "large" "2Gi") $xr.spec.size | toJson }}
              volumeClaimTemplates:
                - metadata:
                    name: data
                  spec:
                    accessModes:
                      - ReadWriteOnce
                    resources:
                      requests:
                        storage: {{ index (dict "small" "5Gi" "medium" "20Gi" "large" "100Gi") $xr.spec.size | toJson }}
            {{- end }}
            {{- template "report" list $server $problems }}

            {{- /* prober: Deployment */}}
            {{- $prober := dict "key" "prober" "kind" "Deployment" "ready" false
                "observed" ((index $observed "prober").resource | default dict) }}
            {{- $_ := set $prober "name" (or $prober.observed.metadata.name (printf "%v-prober" $xr.metadata.name)) }}
            {{- if not (or $prober.observed $server.ready $server.off) }}
              {{- template "wait" list $prober "server to be ready" }}
            {{- end }}
            {{- if not $prober.missing }}
              {{- $_ := set $prober "revision" (list "8eb6d1ce" $xr.spec.version $service.name $xr.spec.database $xr.spec.existingSecret
                  $credentials.name | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $prober "why" (or
                  (include "current" (list $prober.observed $prober.revision))
                  (include "ready/prober" $prober.observed)) }}
              {{- $_ := set $prober "ready" (not $prober.why) }}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata:
              name: {{ $prober.name | toJson }}
              labels:
                platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                app.kubernetes.io/component: prober
                app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
              annotations:
                gotemplating.fn.crossplane.io/composition-resource-name: prober
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $prober.ready | toJson }}
                cdk8s-crossplane/revision: {{ $prober.revision | toJson }}
            spec:
              replicas: 1
              selector:
                matchLabels:
                  platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                  app.kubernetes.io/component: prober
              template:
                metadata:
                  labels:
                    platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                    app.kubernetes.io/component: prober
                    app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                spec:
                  automountServiceAccountToken: false
                  enableServiceLinks: false
                  terminationGracePeriodSeconds: 1
                  securityContext:
                    runAsNonRoot: true
                    seccompProfile:
                      type: RuntimeDefault
                    runAsUser: 65534
                  containers:
                    - name: prober
                      image: {{ printf "docker.io/library/postgres:%v-bookworm" $xr.spec.version | toJson }}
                      command:
                        - sleep
                        - "2147483647"
                      env:
                        - name: PGHOST
                          value: {{ printf "%v.%v.svc" $service.name $xr.metadata.namespace | toJson }}
                        - name: PGPORT
                          value: "5432"
                        - name: PGUSER
                          value: {{ $xr.spec.database | toJson }}
                        - name: PGDATABASE
                          value: {{ $xr.spec.database | toJson }}
                        - name: CREDENTIALS_DIR
                          value: /var/run/credentials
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
                      resources:
                        requests:
                          cpu: "5m"
                          memory: "16Mi"
                        limits:
                          memory: "64Mi"
                      securityContext:
                        allowPrivilegeEscalation: false
                        capabilities:
                          drop:
                            - ALL
                        readOnlyRootFilesystem: true
                      volumeMounts:
                        - name: credentials
                          mountPath: /var/run/credentials
                          readOnly: true
                  volumes:
                    - name: credentials
                      secret:
                        secretName: {{ ternary $xr.spec.existingSecret $credentials.name (ne $xr.spec.existingSecret nil) | toJson }}
            {{- end }}
            {{- template "report" list $prober $problems }}

            {{- /* the XR */}}
            ---
            apiVersion: platform.example.org/v1alpha1
            kind: DataService
            status:
              host: {{ printf "%v.%v.svc" $service.name $xr.metadata.namespace | toJson }}
              port: 5432
              database: {{ $xr.spec.database | toJson }}
              username: {{ $xr.spec.database | toJson }}
              secretName: {{ ternary $xr.spec.existingSecret $credentials.name (ne $xr.spec.existingSecret nil) | toJson }}
              target: local
              tls: false
              caCertificate: ""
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
              - type: "LoginWorks"
                {{- $unit := dict "key" "LoginWorks" }}
                {{- if and (not $prober.ready) $server.ready }}
                  {{- if empty $prober.observed }}
                    {{- template "wait" list $unit "prober.status.conditions" }}
                  {{- end }}
                {{- end }}
                {{- if not $unit.missing }}
                  {{- $needed2 := not $prober.ready }}
                  {{- if $needed2 }}
                    {{- $needed2 = $server.ready }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- $needed := false }}
                    {{- range $item := $prober.observed.status.conditions }}
                      {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                        {{- $needed = true }}
                      {{- end }}
                    {{- end }}
                    {{- $needed2 = $needed }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- if empty $prober.observed }}
                      {{- template "wait" list $unit "prober.status.availableReplicas" }}
                    {{- end }}
                  {{- end }}
                {{- end }}
                {{- if and $server.ready (not $prober.ready) }}
                  {{- if empty $prober.observed }}
                    {{- template "wait" list $unit "prober.status.conditions" }}
                  {{- end }}
                {{- end }}
                {{- if not $unit.missing }}
                  {{- $needed2 := and $server.ready (not $prober.ready) }}
                  {{- if $needed2 }}
                    {{- $needed := false }}
                    {{- range $item := $prober.observed.status.conditions }}
                      {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                        {{- $needed = true }}
                      {{- end }}
                    {{- end }}
                    {{- $needed2 = $needed }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- if empty $prober.observed }}
                      {{- template "wait" list $unit "prober.status.availableReplicas" }}
                    {{- end }}
                  {{- end }}
                {{- end }}
                {{- if $unit.missing }}
                status: Unknown
                reason: Waiting
                message: {{ join ", " (uniq $unit.missing) | print "waits for " | toJson }}
                {{- else }}
                {{- if $prober.ready }}
                status: "True"
                {{- else }}
                status: "False"
                {{- end }}
                {{- if $prober.ready }}
                reason: LoggedIn
                {{- else }}
                {{- if $server.ready }}
                {{- $reason := false }}
                {{- range $item := $prober.observed.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                    {{- $reason = true }}
                  {{- end }}
                {{- end }}
                {{- if and $reason (not (ge
                    (float64 (ternary $prober.observed.status.availableReplicas 0 (ne $prober.observed.status.availableReplicas nil)))
                    (float64 1))) }}
                reason: LoginFailed
                {{- else }}
                reason: ProberNotReady
                {{- end }}
                {{- else }}
                reason: ServerNotReady
                {{- end }}
                {{- end }}
                {{- if and $server.ready (not $prober.ready) }}
                {{- $message := false }}
                {{- range $item := $prober.observed.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                    {{- $message = true }}
                  {{- end }}
                {{- end }}
                {{- if and $message (not (ge
                    (float64 (ternary $prober.observed.status.availableReplicas 0 (ne $prober.observed.status.availableReplicas nil)))
                    (float64 1))) }}
                message: {{ printf
                    "The server is up, but the prober has not logged in with the password in the Secret %v. The events of its pod have the server's answer."
                    (ternary $xr.spec.existingSecret $credentials.name (ne $xr.spec.existingSecret nil)) | toJson }}
                {{- else }}
                message: "The server is up, and the prober is starting. If that lasts, the events of its pod say why."
                {{- end }}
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

            {{- define "ready/Service" }}
              {{- $object := . }}
              {{- if not (or
                  (ne $object.spec.type "LoadBalancer")
                  (and (ne $object.status.loadBalancer.ingress nil) (gt (len $object.status.loadBalancer.ingress) 0))) }}
                {{- "its load balancer has no address" }}
              {{- end }}
            {{- end }}

            {{- define "ready/StatefulSet" }}
              {{- $object := . }}
              {{- if not (and
                  (ne $object.status.observedGeneration nil)
                  (ne $object.metadata.generation nil)
                  (ge (float64 $object.status.observedGeneration) (float64 $object.metadata.generation))) }}
                {{- "its controller has not seen the current spec" }}
              {{- else if not (ge
                  (float64 (ternary $object.status.updatedReplicas 0 (ne $object.status.updatedReplicas nil)))
                  (float64 (sub
                      (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))
                      (ternary $object.spec.updateStrategy.rollingUpdate.partition 0 (ne
                          $object.spec.updateStrategy.rollingUpdate.partition nil))))) }}
                {{- printf "%v of %v replicas are up to date"
                    (ternary $object.status.updatedReplicas 0 (ne $object.status.updatedReplicas nil))
                    (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil)) }}
              {{- else if not (and
                  (eq
                      (toJson (ternary $object.status.replicas 0 (ne $object.status.replicas nil)))
                      (toJson (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))))
                  (eq
                      (toJson (ternary $object.status.availableReplicas 0 (ne $object.status.availableReplicas nil)))
                      (toJson (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil))))) }}
                {{- printf "%v of %v replicas are available"
                    (ternary $object.status.availableReplicas 0 (ne $object.status.availableReplicas nil))
                    (ternary $object.spec.replicas 1 (ne $object.spec.replicas nil)) }}
              {{- end }}
            {{- end }}

            {{- define "ready/prober" }}
              {{- $object := . }}
              {{- if and
                  (ne $object.status.observedGeneration nil)
                  (ne $object.metadata.generation nil)
                  (lt (float64 $object.status.observedGeneration) (float64 $object.metadata.generation)) }}
                {{- "its controller has not seen the current spec" }}
              {{- else if not (ge
                  (float64 (ternary $object.status.availableReplicas 0 (ne $object.status.availableReplicas nil)))
                  (float64 1)) }}
                {{- $reason := false }}
                {{- range $item := $object.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                    {{- $reason = true }}
                  {{- end }}
                {{- end }}
                {{- ternary "it cannot log in with the password in the Secret, which may have been changed in the database"
                    "it has not logged in yet" $reason }}
              {{- else if not (and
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
