apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/name: crossplane-smoke-test
  name: crossplane-smoke-test
  namespace: crossplane-system
spec:
  activeDeadlineSeconds: 720
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: crossplane-smoke-test
      annotations:
        checksum/control-plane: 046436161e0e3d05
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - node
            - --eval
            - |
              const { readFileSync } = require('node:fs');
              const { CHECKS, AWAIT_READY, TIMEOUT_SECONDS, TOKEN_FILE, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
              const server = 'https://' + (host.includes(':') ? '[' + host + ']' : host) + ':' + port;

              async function get(path) {
                const headers = { authorization: 'Bearer ' + readFileSync(TOKEN_FILE, 'utf8') };
                const response = await fetch(server + path, { headers, signal: AbortSignal.timeout(30000) });
                const body = await response.json();
                if (!response.ok) throw new Error(body.message);
                return body;
              }

              function want(object, type, current) {
                const what = object.kind + ' ' + object.metadata.name;
                const condition = object.status?.conditions?.find((c) => c.type === type);
                if (!condition || (current && condition.observedGeneration !== object.metadata.generation)) {
                  throw new Error(what + ' has no ' + type + ' condition for its current generation');
                }
                if (condition.status !== 'True') throw new Error(what + ' is not ' + type + ': ' + (condition.message || condition.reason));
              }

              async function ready({ path }) {
                const xr = await get(path);
                want(xr, 'Synced', true);
                want(xr, 'Ready', true);
                return xr;
              }

              async function check(xr, { namespace, secret }) {
                if (!secret) return 'ready';
                const { secretName, target = 'local' } = xr.status;
                if (!secretName) throw new Error('status.secretName is not set');
                if (target === 'local') {
                  const { data = {} } = await get('/api/v1/namespaces/' + namespace + '/secrets/' + encodeURIComponent(secretName));
                  if (!Object.values(data).some(Boolean)) throw new Error('Secret ' + secretName + ' is empty');
                  return 'ready, and Secret ' + secretName + ' has ' + Object.keys(data).join(', ');
                }
                const { items } = await get('/apis/kubernetes.m.crossplane.io/v1alpha1/namespaces/' + namespace + '/objects');
                const object = items.find(({ spec: { providerConfigRef, forProvider: { manifest } } }) =>
                  providerConfigRef.name === target && manifest.kind === 'Secret' &&
                  manifest.metadata?.name === secretName && manifest.metadata?.namespace === namespace);
                if (!object) {
                  throw new Error('Secret ' + secretName + ' cannot be checked: it is on ' + target + ', and no Object observes it. ' +
                    'Check another XR, or set checkSecrets: false');
                }
                want(object, 'Synced', true);
                want(object, 'Ready', false);
                if (!object.status.atProvider?.manifest) throw new Error('Secret ' + secretName + ' has not been seen on ' + target);
                return 'ready, and Secret ' + secretName + ' was on ' + target + " at the provider's last poll";
              }

              for (const one of JSON.parse(CHECKS)) {
                let deadline = AWAIT_READY ? Infinity : Date.now() + TIMEOUT_SECONDS * 1000;
                (async function attempt() {
                  try {
                    const xr = await ready(one);
                    deadline = Math.min(deadline, Date.now() + TIMEOUT_SECONDS * 1000);
                    console.log('ok ' + one.label + ': ' + (await check(xr, one)));
                  } catch (error) {
                    if (Date.now() < deadline) return void setTimeout(attempt, 2000);
                    console.log('FAILED ' + one.label + ': ' + error.message);
                    process.exitCode = 1;
                  }
                })();
              }
          env:
            - name: CHECKS
              value: '[{"label":"DataService default/orders-db","path":"/apis/platform.example.org/v1alpha1/namespaces/default/dataservices/orders-db","namespace":"default","secret":true},{"label":"Workload default/orders-api","path":"/apis/platform.example.org/v1alpha1/namespaces/default/workloads/orders-api","namespace":"default","secret":false}]'
            - name: TIMEOUT_SECONDS
              value: "600"
            - name: TOKEN_FILE
              value: /var/run/secrets/kubernetes.io/serviceaccount/token
            - name: NODE_EXTRA_CA_CERTS
              value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
          image: docker.io/library/node:22.20.0-alpine
          imagePullPolicy: IfNotPresent
          name: check
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 64Mi
              ephemeral-storage: null
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            privileged: false
            readOnlyRootFilesystem: true
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          terminationMessagePolicy: FallbackToLogsOnError
      dnsPolicy: ClusterFirst
      hostNetwork: false
      restartPolicy: Never
      securityContext:
        fsGroupChangePolicy: Always
        runAsNonRoot: true
      serviceAccountName: crossplane-smoke-test
      setHostnameAsFQDN: false
      terminationGracePeriodSeconds: 30
