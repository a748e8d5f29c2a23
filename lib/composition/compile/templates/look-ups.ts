import type { NamedTemplate } from '../../../expr/functions/description';
import { META_API } from '../../annotations';

/** The request's key says what is asked for, so that an answer to an earlier request is never taken for this one's. */
const request = (what: string, match: string) =>
  `{{- $id := print .key "/" (and (ne .namespace .pass.xr.metadata.namespace) .namespace (print .namespace "/") | default "") ${what} }}
---
apiVersion: ${META_API}
kind: ExtraResources
requirements: {{ dict $id (set (pick . "apiVersion" "kind" "namespace") ${match}) | toJson }}`;

/**
 * Asks for an object by name, and sets found once it may be used. An empty name would be a search for everything.
 * Not fetched, not found and found are three states. Only in the last two is anything known.
 */
export const LOOK_UP: NamedTemplate = {
  name: 'lookUp',
  text: `{{- $why := "" }}
{{- $found := dict }}
{{- if .name }}
  ${request('.name', '"matchName" .name')}
  {{- $found = (first ((index .pass.fetched $id).items | default list)).resource }}
  {{- if not (hasKey .pass.fetched $id) }}{{ $why = "it has not been fetched" }}
  {{- else if not $found }}{{ $why = ternary "" "it was not found" (hasKey . "optional") }}
  {{- else if $found.metadata.deletionTimestamp }}{{ $why = "it is being deleted" }}
  {{- else if .rule }}{{ $why = include .rule (list $found .pass.xr) }}{{ end }}
{{- end }}
{{- if $why }}{{ $_ := set . "why" $why }}{{ $_ := set .pass "lookUps" true }}
{{- else if $found }}{{ $_ := set (set (set . "found" $found) "known" true) "ready" true }}
{{- else }}{{ $_ := set (set . "off" true) "known" true }}{{ end }}`,
};

/** Asks for objects by label. The function drops the namespace from such a request, so they are filtered here. */
export const SEARCH: NamedTemplate = {
  name: 'search',
  text: `${request('(toJson .labels | sha256sum | trunc 8)', '"matchLabels" .labels')}
{{- if hasKey .pass.fetched $id }}
  {{- $_ := set (set (set . "objects" list) "found" list) "known" true }}
  {{- range (index .pass.fetched $id).items }}
    {{- if or (not (hasKey $ "namespace")) (eq .resource.metadata.namespace $.namespace) }}
      {{- $_ := set $ "objects" (append $.objects .resource) }}
    {{- end }}
  {{- end }}
{{- end }}`,
};
