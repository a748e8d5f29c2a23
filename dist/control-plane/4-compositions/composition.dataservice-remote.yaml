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
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            {{- $problems := dict "waiting" list "unready" list }}

            {{- /* remote-namespace: Namespace */}}
            {{- $remoteNamespace := dict "key" "remote-namespace" "kind" "Namespace" "ready" false
                "observed" ((index $observed "remote-namespace").resource | default dict) }}
            {{- $_ := set $remoteNamespace "name" $xr.metadata.namespace }}
            {{- $_ := set $remoteNamespace "revision" (list "b62f095e" $xr.spec.target | toJson | sha256sum | trunc 16) }}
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
              name: {{ include "hashedName" (list (printf "%v-namespace" $xr.metadata.name) 63 "DataService.platform.example.org"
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

            {{- /* remote-credentials: Secret */}}
            {{- $remoteCredentials := dict "key" "remote-credentials" "kind" "Secret" "ready" false
                "observed" ((index $observed "remote-credentials").resource | default dict) }}
            {{- $_ := set $remoteCredentials "name" (or $remoteCredentials.observed.spec.forProvider.manifest.metadata.name
                (printf "%v-credentials" $xr.metadata.name)) }}
            {{- $_ := set $remoteCredentials "off" (ne $xr.spec.existingSecret nil) }}
            {{- if $remoteCredentials.off }}
              {{- $_ := set $remoteCredentials "observed" dict }}
            {{- else }}
              {{- if not (or $remoteCredentials.observed $remoteNamespace.ready $remoteNamespace.off) }}
                {{- template "wait" list $remoteCredentials "remote-namespace to be ready" }}
              {{- end }}
              {{- if not $remoteCredentials.missing }}
                {{- $_ := set $remoteCredentials "generated" dict }}
                {{- $_ := set $remoteCredentials.generated "password" (or
                    ($remoteCredentials.observed.spec.forProvider.manifest.data.password | default "" | b64dec)
                    (randAlphaNum 32)) }}
                {{- $_ := set $remoteCredentials "revision" (list "580fc2c4" $xr.spec.target $xr.spec.database | toJson | sha256sum |
                    trunc 16) }}
                {{- $_ := set $remoteCredentials "place" (printf " on %v" $xr.spec.target) }}
                {{- $_ := set $remoteCredentials "why" (or
                    (include "current" (list $remoteCredentials.observed $remoteCredentials.revision))
                    (include "condition" (list $remoteCredentials.observed "Synced"))
                    (include "current" (list $remoteCredentials.observed.status.atProvider.manifest $remoteCredentials.revision))
                    (include "condition" (list $remoteCredentials.observed "Ready"))) }}
                {{- $_ := set $remoteCredentials "ready" (not $remoteCredentials.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "Secret-%v" $remoteCredentials.name) 63 $xr.spec.target "Secret"
                  $xr.metadata.namespace $remoteCredentials.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: SuccessfulCreate
              annotations:
                crossplane.io/external-name: {{ $remoteCredentials.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-credentials
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteCredentials.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteCredentials.revision | toJson }}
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
                  kind: Secret
                  metadata:
                    name: {{ $remoteCredentials.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: database
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteCredentials.revision | toJson }}
                  data:
                    username: {{ b64enc $xr.spec.database | toJson }}
                    password: {{ b64enc $remoteCredentials.generated.password | toJson }}
                    database: {{ b64enc $xr.spec.database | toJson }}
              {{- end }}
              {{- template "report" list $remoteCredentials $problems }}
            {{- end }}

            {{- /* remote-service: Service */}}
            {{- $remoteService := dict "key" "remote-service" "kind" "Service" "ready" false
                "observed" ((index $observed "remote-service").resource | default dict) }}
            {{- $_ := set $remoteService "name" (or $remoteService.observed.spec.forProvider.manifest.metadata.name
                (include "fitName" (list $xr.metadata.name 63 "^[a-z]([-a-z0-9]*[a-z0-9])?$"))) }}
            {{- if not (or $remoteService.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteService "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteService.missing }}
              {{- $_ := set $remoteService "revision" (list "fd0bd153" $xr.spec.target | toJson | sha256sum | trunc 16) }}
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
                      platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: database
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteService.revision | toJson }}
                  spec:
                    selector:
                      platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: database
                    ports:
                      - name: postgres
                        port: 5432
                        targetPort: postgres
            {{- end }}
            {{- template "report" list $remoteService $problems }}

            {{- /* remote-server: StatefulSet */}}
            {{- $remoteServer := dict "key" "remote-server" "kind" "StatefulSet" "ready" false
                "observed" ((index $observed "remote-server").resource | default dict) }}
            {{- $_ := set $remoteServer "name" (or $remoteServer.observed.spec.forProvider.manifest.metadata.name
                (include "fitName" (list $xr.metadata.name 52 "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) }}
            {{- if not (or $remoteServer.observed $remoteCredentials.ready $remoteCredentials.off) }}
              {{- template "wait" list $remoteServer "remote-credentials to be ready" }}
            {{- end }}
            {{- if not (or $remoteServer.observed $remoteService.ready $remoteService.off) }}
              {{- template "wait" list $remoteServer "remote-service to be ready" }}
            {{- end }}
            {{- if not (or $remoteServer.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteServer "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteServer.missing }}
              {{- $_ := set $remoteServer "revision" (list "06d841de" $xr.spec.target $remoteService.name $xr.spec.version
                  $xr.spec.database $xr.spec.existingSecret $remoteCredentials.name $xr.spec.size | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $remoteServer "place" (printf " on %v" $xr.spec.target) }}
              {{- $_ := set $remoteServer "why" (or
                  (include "current" (list $remoteServer.observed $remoteServer.revision))
                  (include "condition" (list $remoteServer.observed "Synced"))
                  (include "current" (list $remoteServer.observed.status.atProvider.manifest $remoteServer.revision))
                  (include "ready/StatefulSet" $remoteServer.observed.status.atProvider.manifest)
                  (include "condition" (list $remoteServer.observed "Ready"))) }}
              {{- $_ := set $remoteServer "ready" (not $remoteServer.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "StatefulSet-%v" $remoteServer.name) 63 $xr.spec.target "StatefulSet.apps"
                  $xr.metadata.namespace $remoteServer.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteServer.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-server
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteServer.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteServer.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: true
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) && object.status.observedGeneration >= object.metadata.generation && (has(object.status) && has(object.status.updatedReplicas) ? object.status.updatedReplicas : 0) >= ((has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) - (has(object.spec) && has(object.spec.updateStrategy) && has(object.spec.updateStrategy.rollingUpdate) && has(object.spec.updateStrategy.rollingUpdate.partition) ? object.spec.updateStrategy.rollingUpdate.partition : 0)) && (has(object.status) && has(object.status.replicas) ? object.status.replicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.availableReplicas) ? object.status.availableReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1)"
              forProvider:
                manifest:
                  apiVersion: apps/v1
                  kind: StatefulSet
                  metadata:
                    name: {{ $remoteServer.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: database
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteServer.revision | toJson }}
                  spec:
                    replicas: 1
                    serviceName: {{ $remoteService.name | toJson }}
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
                                    name: {{ ternary $xr.spec.existingSecret $remoteCredentials.name (ne $xr.spec.existingSecret nil) | toJson }}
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
                                    name: {{ ternary $xr.spec.existingSecret $remoteCredentials.name (ne $xr.spec.existingSecret nil) | toJson }}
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
            {{- template "report" list $remoteServer $problems }}

            {{- /* remote-prober: Deployment */}}
            {{- $remoteProber := dict "key" "remote-prober" "kind" "Deployment" "ready" false
                "observed" ((index $observed "remote-prober").resource | default dict) }}
            {{- $_ := set $remoteProber "name" (or $remoteProber.observed.spec.forProvider.manifest.metadata.name
                (printf "%v-prober" $xr.metadata.name)) }}
            {{- if not (or $remoteProber.observed $remoteServer.ready $remoteServer.off) }}
              {{- template "wait" list $remoteProber "remote-server to be ready" }}
            {{- end }}
            {{- if not (or $remoteProber.observed $remoteNamespace.ready $remoteNamespace.off) }}
              {{- template "wait" list $remoteProber "remote-namespace to be ready" }}
            {{- end }}
            {{- if not $remoteProber.missing }}
              {{- $_ := set $remoteProber "revision" (list "9e97c5a1" $xr.spec.target $xr.spec.version $remoteService.name
                  $xr.spec.database $xr.spec.existingSecret $remoteCredentials.name | toJson | sha256sum | trunc 16) }}
              {{- $_ := set $remoteProber "place" (printf " on %v" $xr.spec.target) }}
              {{- $_ := set $remoteProber "why" (or
                  (include "current" (list $remoteProber.observed $remoteProber.revision))
                  (include "condition" (list $remoteProber.observed "Synced"))
                  (include "current" (list $remoteProber.observed.status.atProvider.manifest $remoteProber.revision))
                  (include "ready/remote-prober" $remoteProber.observed.status.atProvider.manifest)
                  (include "condition" (list $remoteProber.observed "Ready"))) }}
              {{- $_ := set $remoteProber "ready" (not $remoteProber.why) }}
            ---
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata:
              name: {{ include "hashedName" (list (printf "Deployment-%v" $remoteProber.name) 63 $xr.spec.target "Deployment.apps"
                  $xr.metadata.namespace $remoteProber.name) | toJson }}
              labels:
                cdk8s-crossplane/readiness: DeriveFromCelQuery
              annotations:
                crossplane.io/external-name: {{ $remoteProber.name | toJson }}
                gotemplating.fn.crossplane.io/composition-resource-name: remote-prober
                gotemplating.fn.crossplane.io/ready: {{ ternary "True" "False" $remoteProber.ready | toJson }}
                cdk8s-crossplane/revision: {{ $remoteProber.revision | toJson }}
            spec:
              providerConfigRef:
                kind: ClusterProviderConfig
                name: {{ $xr.spec.target | toJson }}
              watch: true
              readiness:
                policy: DeriveFromCelQuery
                celQuery: "!(has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) && object.status.observedGeneration < object.metadata.generation) && (has(object.status) && has(object.status.availableReplicas) ? object.status.availableReplicas : 0) >= 1 && has(object.status) && has(object.status.observedGeneration) && has(object.metadata) && has(object.metadata.generation) && object.status.observedGeneration >= object.metadata.generation && (has(object.status) && has(object.status.updatedReplicas) ? object.status.updatedReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.replicas) ? object.status.replicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1) && (has(object.status) && has(object.status.availableReplicas) ? object.status.availableReplicas : 0) == (has(object.spec) && has(object.spec.replicas) ? object.spec.replicas : 1)"
              forProvider:
                manifest:
                  apiVersion: apps/v1
                  kind: Deployment
                  metadata:
                    name: {{ $remoteProber.name | toJson }}
                    namespace: {{ $xr.metadata.namespace | toJson }}
                    labels:
                      platform.example.org/dataservice: {{ $xr.metadata.name | toJson }}
                      app.kubernetes.io/component: prober
                      app.kubernetes.io/name: {{ $xr.metadata.name | toJson }}
                    annotations:
                      cdk8s-crossplane/revision: {{ $remoteProber.revision | toJson }}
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
                                value: {{ printf "%v.%v.svc" $remoteService.name $xr.metadata.namespace | toJson }}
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
                              secretName: {{ ternary $xr.spec.existingSecret $remoteCredentials.name (ne $xr.spec.existingSecret nil) | toJson }}
            {{- end }}
            {{- template "report" list $remoteProber $problems }}

            {{- /* the XR */}}
            ---
            apiVersion: platform.example.org/v1alpha1
            kind: DataService
            status:
              host: {{ printf "%v.%v.svc" $remoteService.name $xr.metadata.namespace | toJson }}
              port: 5432
              database: {{ $xr.spec.database | toJson }}
              username: {{ $xr.spec.database | toJson }}
              secretName: {{ ternary $xr.spec.existingSecret $remoteCredentials.name (ne $xr.spec.existingSecret nil) | toJson }}
              target: {{ $xr.spec.target | toJson }}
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
                {{- if and (not $remoteProber.ready) $remoteServer.ready }}
                  {{- if empty $remoteProber.observed.status.atProvider.manifest }}
                    {{- template "wait" list $unit "remote-prober.status.conditions" }}
                  {{- end }}
                {{- end }}
                {{- if not $unit.missing }}
                  {{- $needed2 := not $remoteProber.ready }}
                  {{- if $needed2 }}
                    {{- $needed2 = $remoteServer.ready }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- $needed := false }}
                    {{- range $item := $remoteProber.observed.status.atProvider.manifest.status.conditions }}
                      {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                        {{- $needed = true }}
                      {{- end }}
                    {{- end }}
                    {{- $needed2 = $needed }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- if empty $remoteProber.observed.status.atProvider.manifest }}
                      {{- template "wait" list $unit "remote-prober.status.availableReplicas" }}
                    {{- end }}
                  {{- end }}
                {{- end }}
                {{- if and $remoteServer.ready (not $remoteProber.ready) }}
                  {{- if empty $remoteProber.observed.status.atProvider.manifest }}
                    {{- template "wait" list $unit "remote-prober.status.conditions" }}
                  {{- end }}
                {{- end }}
                {{- if not $unit.missing }}
                  {{- $needed2 := and $remoteServer.ready (not $remoteProber.ready) }}
                  {{- if $needed2 }}
                    {{- $needed := false }}
                    {{- range $item := $remoteProber.observed.status.atProvider.manifest.status.conditions }}
                      {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                        {{- $needed = true }}
                      {{- end }}
                    {{- end }}
                    {{- $needed2 = $needed }}
                  {{- end }}
                  {{- if $needed2 }}
                    {{- if empty $remoteProber.observed.status.atProvider.manifest }}
                      {{- template "wait" list $unit "remote-prober.status.availableReplicas" }}
                    {{- end }}
                  {{- end }}
                {{- end }}
                {{- if $unit.missing }}
                status: Unknown
                reason: Waiting
                message: {{ join ", " (uniq $unit.missing) | print "waits for " | toJson }}
                {{- else }}
                {{- if $remoteProber.ready }}
                status: "True"
                {{- else }}
                status: "False"
                {{- end }}
                {{- if $remoteProber.ready }}
                reason: LoggedIn
                {{- else }}
                {{- if $remoteServer.ready }}
                {{- $reason := false }}
                {{- range $item := $remoteProber.observed.status.atProvider.manifest.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                    {{- $reason = true }}
                  {{- end }}
                {{- end }}
                {{- if and $reason (not (ge
                    (float64 (ternary $remoteProber.observed.status.atProvider.manifest.status.availableReplicas 0
                        (ne $remoteProber.observed.status.atProvider.manifest.status.availableReplicas nil)))
                    (float64 1))) }}
                reason: LoginFailed
                {{- else }}
                reason: ProberNotReady
                {{- end }}
                {{- else }}
                reason: ServerNotReady
                {{- end }}
                {{- end }}
                {{- if and $remoteServer.ready (not $remoteProber.ready) }}
                {{- $message := false }}
                {{- range $item := $remoteProber.observed.status.atProvider.manifest.status.conditions }}
                  {{- if or (eq $item.reason "NewReplicaSetAvailable") (eq $item.reason "ProgressDeadlineExceeded") }}
                    {{- $message = true }}
                  {{- end }}
                {{- end }}
                {{- if and $message (not (ge
                    (float64 (ternary $remoteProber.observed.status.atProvider.manifest.status.availableReplicas 0
                        (ne $remoteProber.observed.status.atProvider.manifest.status.availableReplicas nil)))
                    (float64 1))) }}
                message: {{ printf
                    "The server is up, but the prober has not logged in with the password in the Secret %v. The events of its pod have the server's answer."
                    (ternary $xr.spec.existingSecret $remoteCredentials.name (ne $xr.spec.existingSecret nil)) | toJson }}
                {{- else }}
                message: "The server is up, and the prober is starting. If that lasts, the events of its pod say why."
                {{- end }}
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

            {{- define "ready/remote-prober" }}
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
