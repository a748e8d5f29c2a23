language: typescript
app: npx tsx main.ts
# `npm run imports` writes these inputs from the pinned upstream CRDs, then runs `cdk8s import` on them.
# It imports provider-kubernetes' Object too, which needs a class prefix that this file cannot give.
imports:
  - xrd:=.cache/imports/xrd.json
  - composition:=.cache/imports/composition.json
  - environment-config:=.cache/imports/environment-config.json
  - provider:=.cache/imports/provider.json
  - function:=.cache/imports/function.json
  - helm-release:=.cache/imports/helm-release.json
  - kustomization:=.cache/imports/kustomization.json
