# A platform written by hand, with the mistakes that a first two-cluster Crossplane lab makes. Each is marked with the
# rule that reports it. Run: npx cdk8s-crossplane check examples/lab-mistakes
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-kubernetes
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.2.1
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: watches # mistake: runtime-config-unused
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: provider # mistake: runtime-container-misnamed
              args: [--enable-watches]
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-go-templating
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.12.2
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-extra-resources
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-extra-resources:v0.3.0
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-auto-ready
spec:
  package: crossplane-contrib/function-auto-ready:v0.7.0 # mistake: package-unqualified
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: caches.second.example.org
spec:
  scope: Namespaced
  group: second.example.org
  names: { kind: Cache, plural: caches }
  versions: # mistake: xrd-invalid
    - name: v1
      served: true
      schema:
        openAPIV3Schema: { type: object }
