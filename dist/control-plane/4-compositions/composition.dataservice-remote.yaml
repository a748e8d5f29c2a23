apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    platform.example.org/backing: in-cluster
    platform.example.org/placement: remote
  name: dataservice-remote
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

              {{- /* resource: remote-namespace, kind: Namespace */}}
              {{- $namespace := dict "pass" $pass "key" "remote-namespace" "kind" "Namespace" "rule" "ready/Namespace" "name" $xrNamespace "target" $spec.target
                  "neverUpdated" true }}
              {{- template "observeObject" $namespace }}
              {{- template "judgeObject" list $namespace "b62f095e" $spec.target }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "%v-namespace" $xrName) 63 "DataService.platform.example.org" $xrNamespace $xrName "namespace") | toJson }}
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

              {{- /* resource: remote-credentials, kind: Secret, after: remote-namespace */}}
              {{- $credentials := dict "pass" $pass "key" "remote-credentials" "kind" "Secret" "name" (printf "%v-credentials" $xrName) "target" $spec.target }}
              {{- template "observeObject" $credentials }}
              {{- if eq $spec.existingSecret nil }}
                {{- $_ := set $credentials "trigger"
                    (index (default dict $credentials.observed.spec.forProvider.manifest.metadata.annotations) "cdk8s-crossplane/renewed-on") }}
                {{- if ne $spec.passwordRotation nil }}
                  {{- $value := print $spec.passwordRotation }}
                  {{- if $value }}{{ $_ := set (set $credentials "renews" (ne $credentials.trigger $value)) "trigger" $value }}{{ end }}
                {{- end }}
                {{- template "await" list $credentials "remote-namespace to be ready" (or $credentials.observed $namespace.ready) }}
                {{- if not $credentials.missing }}
                  {{- $_ := set $credentials "generated"
                      (dict "password" (or (and (not $credentials.renews) (default "" $credentials.observed.spec.forProvider.manifest.data.password | b64dec))
                        (regexFind ".*[0-9].*" (randAlphaNum 32)) (regexFind ".*[0-9].*" (randAlphaNum 32)) (randAlphaNum 32))) }}
                  {{- template "judgeObject" list $credentials "580fc2c4" $spec.target $spec.database }}
                  {{- template "awaitTrigger" list $credentials
                      (index (default dict $credentials.observed.status.atProvider.manifest.metadata.annotations) "cdk8s-crossplane/renewed-on") }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "Secret-%v" $credentials.name) 63 $spec.target "Secret" $xrNamespace $credentials.name) | toJson }}
                labels: { cdk8s-crossplane/readiness: SuccessfulCreate }
                annotations:
                  crossplane.io/external-name: {{ toJson $credentials.name }}
                  {{- template "marks" $credentials }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: false
                readiness: { policy: SuccessfulCreate }
                forProvider:
                  manifest:
                    apiVersion: v1
                    kind: Secret
                    metadata:
                      name: {{ toJson $credentials.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels:
                        platform.example.org/dataservice: {{ toJson $xrName }}
                        app.kubernetes.io/component: database
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations:
                        {{- if ne $credentials.trigger nil }}
                        cdk8s-crossplane/renewed-on: {{ toJson $credentials.trigger }}
                        {{- end }}
                        cdk8s-crossplane/revision: {{ toJson $credentials.revision }}
                    data:
                      username: {{ b64enc $spec.database | toJson }}
                      password: {{ b64enc $credentials.generated.password | toJson }}
                      database: {{ b64enc $spec.database | toJson }}
                {{- end }}
                {{- template "report" $credentials }}
              {{- else }}{{ $_ := set (set $credentials "off" true) "observed" dict }}{{ end }}

              {{- /* resource: remote-service, kind: Service, after: remote-namespace */}}
              {{- $service := dict "pass" $pass "key" "remote-service" "kind" "Service" "rule" "ready/Service"
                  "name" (include "fitName" (list $xrName 63 "^[a-z]([-a-z0-9]*[a-z0-9])?$")) "target" $spec.target }}
              {{- template "observeObject" $service }}
              {{- template "await" list $service "remote-namespace to be ready" (or $service.observed $namespace.ready) }}
              {{- if not $service.missing }}
                {{- template "judgeObject" list $service "fd0bd153" $spec.target }}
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
                        platform.example.org/dataservice: {{ toJson $xrName }}
                        app.kubernetes.io/component: database
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $service.revision }} }
                    spec:
                      selector: { platform.example.org/dataservice: {{ toJson $xrName }}, app.kubernetes.io/component: database }
                      ports: [{ name: postgres, port: 5432, targetPort: postgres }]
              {{- end }}
              {{- template "report" $service }}

              {{- /* resource: remote-server, kind: StatefulSet, after: remote-credentials remote-namespace remote-service */}}
              {{- $server := dict "pass" $pass "key" "remote-server" "kind" "StatefulSet" "rule" "ready/StatefulSet"
                  "name" (include "fitName" (list $xrName 52 "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")) "target" $spec.target }}
              {{- template "observeObject" $server }}
              {{- $_ := set $server "trigger"
                  (index (default dict $server.observed.spec.forProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              {{- $value := dict }}
              {{- $value2 := first list }}
              {{- if ne $spec.existingSecret nil }}{{ $value2 = ternary (print $spec.passwordRotation) nil (ne $spec.passwordRotation nil) }}
              {{- else }}
                {{- $value2 = index (default dict (index $pass.observed "remote-credentials").resource.status.atProvider.manifest.metadata.annotations)
                    "cdk8s-crossplane/renewed-on" }}
              {{- end }}
              {{- if ne $value2 nil }}{{ $_ := set $value "rotation" $value2 }}{{ end }}
              {{- if $value }}{{ $_ := set $server "trigger" (mergeOverwrite (fromJson (default "{}" $server.trigger)) $value | toJson) }}{{ end }}
              {{- template "await" list $server "remote-credentials to be ready" (or $server.observed $credentials.ready $credentials.off) }}
              {{- template "await" list $server "remote-service to be ready" (or $server.observed $service.ready) }}
              {{- template "await" list $server "remote-namespace to be ready" (or $server.observed $namespace.ready) }}
              {{- if not $server.missing }}
                {{- template "judgeObject" list $server "06d841de" $spec.target $service.name $spec.version $spec.database $spec.existingSecret $credentials.name
                    $spec.size }}
                {{- template "awaitTrigger" list $server
                    (index (default dict $server.observed.status.atProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
                {{- $_ := set $server "itself" $server.observed }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "StatefulSet-%v" $server.name) 63 $spec.target "StatefulSet.apps" $xrNamespace $server.name) | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $server.name }}
                  {{- template "marks" $server }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: true
                readiness:
                  policy: DeriveFromCelQuery
                  celQuery:
                    "has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) &&
                    object.status.observedGeneration >= object.metadata.generation && (has(object.status) && has(object.status.updatedReplicas)
                    ? object.status.updatedReplicas : 0) >= ((has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) - (has(object.spec)
                    && has(object.spec.updateStrategy) && has(object.spec.updateStrategy.rollingUpdate) && has(object.spec.updateStrategy.rollingUpdate.partition)
                    ? object.spec.updateStrategy.rollingUpdate.partition : 0)) && (has(object.status) && has(object.status.replicas) ? object.status.replicas
                    : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.availableReplica\
                    s) ? object.status.availableReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1)"
                forProvider:
                  manifest:
                    apiVersion: apps/v1
                    kind: StatefulSet
                    metadata:
                      name: {{ toJson $server.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels: &labels
                        platform.example.org/dataservice: {{ toJson $xrName }}
                        app.kubernetes.io/component: database
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $server.revision }} }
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
                              {{- $storage :=
                                  (first (default list $server.itself.spec.forProvider.manifest.spec.volumeClaimTemplates)).spec.resources.requests.storage }}
                              {{- if eq $storage nil }}{{ $storage = index (dict "small" "5Gi" "medium" "20Gi" "large" "100Gi") $spec.size }}{{ end }}
                              storage: {{ toJson $storage }}
              {{- end }}
              {{- template "report" $server }}

              {{- /* resource: remote-prober, kind: Deployment, after: remote-namespace remote-server */}}
              {{- $prober := dict "pass" $pass "key" "remote-prober" "kind" "Deployment" "rule" "ready/remote-prober" "name" (printf "%v-prober" $xrName)
                  "target" $spec.target }}
              {{- template "observeObject" $prober }}
              {{- $_ := set $prober "trigger"
                  (index (default dict $prober.observed.spec.forProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              {{- $value := dict }}
              {{- $value2 := first list }}
              {{- if ne $spec.existingSecret nil }}{{ $value2 = ternary (print $spec.passwordRotation) nil (ne $spec.passwordRotation nil) }}
              {{- else }}
                {{- $value2 = index (default dict (index $pass.observed "remote-credentials").resource.status.atProvider.manifest.metadata.annotations)
                    "cdk8s-crossplane/renewed-on" }}
              {{- end }}
              {{- if ne $value2 nil }}{{ $_ := set $value "rotation" $value2 }}{{ end }}
              {{- if $value }}{{ $_ := set $prober "trigger" (mergeOverwrite (fromJson (default "{}" $prober.trigger)) $value | toJson) }}{{ end }}
              {{- template "await" list $prober "remote-server to be ready" (or $prober.observed $server.ready) }}
              {{- template "await" list $prober "remote-namespace to be ready" (or $prober.observed $namespace.ready) }}
              {{- if not $prober.missing }}
                {{- template "judgeObject" list $prober "9e97c5a1" $spec.target $spec.version $service.name $spec.database $spec.existingSecret $credentials.name }}
                {{- template "awaitTrigger" list $prober
                    (index (default dict $prober.observed.status.atProvider.manifest.spec.template.metadata.annotations) "cdk8s-crossplane/restarted-on") }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ include "hashedName" (list (printf "Deployment-%v" $prober.name) 63 $spec.target "Deployment.apps" $xrNamespace $prober.name) | toJson }}
                labels: { cdk8s-crossplane/readiness: DeriveFromCelQuery }
                annotations:
                  crossplane.io/external-name: {{ toJson $prober.name }}
                  {{- template "marks" $prober }}
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: {{ toJson $spec.target }} }
                watch: true
                readiness:
                  policy: DeriveFromCelQuery
                  celQuery:
                    "!(has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation)
                    && object.status.observedGeneration < object.metadata.generation) && (has(object.status) && has(object.status.availableReplicas)
                    ? object.status.availableReplicas : 0) >= 1 && has(object.status) && has(object.status.observedGeneration) && has(object.metadata)
                    && has(object.metadata.generation) && object.status.observedGeneration >= object.metadata.generation && (has(object.status)
                    && has(object.status.updatedReplicas) ? object.status.updatedReplicas : 0) == (has(object.spec) && has(object.spec.replicas)
                    ? object.spec.replicas : 1) && (has(object.status) && has(object.status.replicas) ? object.status.replicas : 0) == (has(object.spec)
                    && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.availableReplicas)
                    ? object.status.availableReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1)"
                forProvider:
                  manifest:
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata:
                      name: {{ toJson $prober.name }}
                      namespace: {{ toJson $xrNamespace }}
                      labels: &labels
                        platform.example.org/dataservice: {{ toJson $xrName }}
                        app.kubernetes.io/component: prober
                        app.kubernetes.io/name: {{ toJson $xrName }}
                      annotations: { cdk8s-crossplane/revision: {{ toJson $prober.revision }} }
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

              {{- /* resource: remote-secret-reader, kind: Object, after: remote-namespace */}}
              {{- $remoteSecretReader := dict "pass" $pass "key" "remote-secret-reader" "kind" "Object" "rule" "ready/managed"
                  "name" (include "hashedName"
                    (list (printf "%v-remote-secret-reader" $xrName) 63 "DataService.platform.example.org" $xrNamespace $xrName "remote-secret-reader")) }}
              {{- template "observe" $remoteSecretReader }}
              {{- if ne $spec.existingSecret nil }}
                {{- template "await" list $remoteSecretReader "remote-namespace to be ready" (or $remoteSecretReader.observed $namespace.ready) }}
                {{- if not $remoteSecretReader.missing }}
                  {{- template "judge" list $remoteSecretReader "06e480ea" $spec.target $spec.existingSecret }}
              ---
              apiVersion: kubernetes.m.crossplane.io/v1alpha1
              kind: Object
              metadata:
                name: {{ toJson $remoteSecretReader.name }}
                annotations:
                  {{- template "marks" $remoteSecretReader }}
              spec:
                providerConfigRef:
                  {{- $kind := print $spec.target }}
                  {{- if not (has $kind (list "workload-target")) }}
                    {{- fail (printf "remote-secret-reader: match() has no arm for %s, which is %q." "str(spec.target, ...)" $kind) }}
                  {{- end }}
                  kind: {{ index (dict "workload-target" "ClusterProviderConfig") $kind | toJson }}
                  name: {{ toJson $spec.target }}
                forProvider:
                  manifest:
                    apiVersion: v1
                    kind: Secret
                    metadata:
                      name: {{ printf "%v-secret-reader" $xrName | toJson }}
                      namespace: {{ toJson $xrNamespace }}
                      labels:
                        platform.example.org/dataservice: {{ toJson $xrName }}
                        app.kubernetes.io/component: database
                        app.kubernetes.io/name: {{ toJson $xrName }}
                connectionDetails:
                - apiVersion: v1
                  kind: Secret
                  name: {{ default "" $spec.existingSecret | toJson }}
                  namespace: {{ toJson $xrNamespace }}
                  fieldPath: metadata.resourceVersion
                  toConnectionSecretKey: version
                writeConnectionSecretToRef: { name: {{ printf "%v-secret-version" $xrName | toJson }} }
                {{- end }}
                {{- template "report" $remoteSecretReader }}
              {{- else }}{{ $_ := set (set $remoteSecretReader "off" true) "observed" dict }}{{ end }}

              {{- /* xr: DataService */}}
              ---
              apiVersion: platform.example.org/v1alpha1
              kind: DataService
              status:
                {{- if ne (index $pass.observed "remote-credentials").resource.status.atProvider.manifest.metadata.resourceVersion nil }}
                secretVersion: {{ toJson (index $pass.observed "remote-credentials").resource.status.atProvider.manifest.metadata.resourceVersion }}
                {{- end }}
                secretVersionFrom: {{ ternary (printf "%v-secret-version" $xrName) "" (ne $spec.existingSecret nil) | toJson }}
                host: {{ printf "%v.%v.svc" $service.name $xrNamespace | toJson }}
                port: 5432
                database: {{ toJson $spec.database }}
                username: {{ toJson $spec.database }}
                secretName: {{ dig "spec" "existingSecret" $credentials.name $xr | toJson }}
                target: {{ toJson $spec.target }}
                tls: false
                caCertificate: ""
                {{- if ne $xr.metadata.generation nil }}
                observedGeneration: {{ toJson $xr.metadata.generation }}
                {{- end }}
              {{- template "verdict" $pass }}
              - type: LoginWorks
                {{- $unit := dict "pass" $pass "key" "LoginWorks" }}
                {{- if and (not $prober.ready) $server.ready }}
                  {{- template "await" list $unit "remote-prober.status.conditions" $prober.observed.status.atProvider.manifest }}
                {{- end }}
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
                {{- range $item := $prober.observed.status.atProvider.manifest.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}{{ $reason = true }}{{ end }}
                {{- end }}
                reason: {{ ternary "LoginFailed" "ProberNotReady"
                    (and $reason (lt (float64 $prober.observed.status.atProvider.manifest.status.availableReplicas) (float64 1))) | toJson }}
                {{- else }}
                reason: ServerNotReady
                {{- end }}
                {{- if and $server.ready (not $prober.ready) }}
                {{- $message := false }}
                {{- range $item := $prober.observed.status.atProvider.manifest.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}{{ $message = true }}{{ end }}
                {{- end }}
                {{- if and $message (lt (float64 $prober.observed.status.atProvider.manifest.status.availableReplicas) (float64 1)) }}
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

              {{- define "judge" }}
              {{- $it := first . }}
              {{- $_ := set $it "revision" (or $it.revision (rest . | toJson | sha256sum | trunc 16)) }}
              {{- $_ := set $it "why" (or (include "current" (list $it.observed $it.revision)) (and $it.rule (include $it.rule (list $it.observed $it.pass.xr)))) }}
              {{- $_ := set $it "ready" (not (or $it.why $it.held)) }}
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

              {{- define "observeObject" }}
              {{- $_ := set (set . "ready" false) "observed" (default dict (index .pass.observed .key).resource) }}
              {{- $_ := set . "name" (or (and (not .neverUpdated) .observed.spec.forProvider.manifest.metadata.name) .name) }}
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

              {{- define "ready/Namespace" }}
              {{- $it := first . }}
              {{- if ne $it.status.phase "Active" }}{{ printf "it is %v, not Active" (ternary $it.status.phase "new" (ne $it.status.phase nil)) }}{{ end }}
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

              {{- define "ready/managed" }}
              {{- $it := first . }}
              {{- or (include "condition" (list $it "Synced")) (include "unwanted" (list $it "LastAsyncOperation" "False")) (include "condition" (list $it "Ready")) }}
              {{- end }}

              {{- define "ready/remote-prober" }}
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
