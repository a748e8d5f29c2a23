import type { NamedTemplate } from './description';

/**
 * A value as block YAML that ends in a line break. The function's own toYaml loses a leading line break, and writes
 * `<<` bare. Here, text that could be read as anything else is quoted as JSON, so each scalar is one line.
 */
export const YAML: NamedTemplate = {
  name: 'yaml',
  text: `{{- $value := first . }}
{{- if and $value (kindIs "map" $value) }}
  {{- range $key, $item := $value }}
    {{- $name := include "yaml" (list $key) }}
    {{- $text := include "yaml" (list $item) | trimSuffix "\\n" }}
    {{- $isBlock := and (not (empty $item)) (has (kindOf $item) (list "map" "slice")) }}
    {{- /* A longer key has to be marked as one. */}}
    {{- ternary (print "? " $name) (trimSuffix "\\n" $name) (gt (len $name) 1000) }}:
    {{- ternary (nindent 2 $text) (print " " $text) $isBlock }}{{ "\\n" }}
  {{- end }}
{{- else if and $value (kindIs "slice" $value) }}
  {{- range $value }}- {{ include "yaml" (list .) | trimSuffix "\\n" | replace "\\n" "\\n  " }}{{ "\\n" }}{{ end }}
{{- else if and (kindIs "string" $value) (regexMatch "^[A-Za-z/]([\\\\w./-]|:[\\\\w/])*$" $value)
    (not (regexMatch "(?i)^(y|n|yes|no|on|off|true|false|null)$" $value)) }}{{ $value }}{{ "\\n" }}
{{- else }}{{ toRawJson $value }}{{ "\\n" }}{{ end }}`,
};

/**
 * Checks the `value` of the map that it is given against a `rule`, and replaces it with what the rule makes of it. The
 * map also has the value's `path`, and the `document` that it is in. See parsing-rules.ts.
 */
export const CONFORM: NamedTemplate = {
  name: 'conform',
  text: `{{- $rule := .rule }}
{{- $document := .document }}
{{- $value := .value }}
{{- if and (eq $value nil) (hasKey $rule "default") }}
  {{- $value = $rule.default }}
  {{- $_ := set $document "defaulted" (append $document.defaulted $rule.path) }}
{{- end }}
{{- $type := get (dict "string" "string" "bool" "boolean" "slice" "array" "map" "object" "invalid" "null") (kindOf $value) }}
{{- if and (has (kindOf $value) (list "int" "int64" "uint64" "float64")) (toJson $value) }}
  {{- $isWhole := and (eq (floor $value) (float64 $value)) (le (maxf $value (mulf $value -1)) 9007199254740991.0) }}
  {{- $type = ternary "integer" "number" $isWhole }}
  {{- $value = ternary (int64 $value) (float64 $value) $isWhole }}
{{- end }}
{{- $size := $value }}
{{- if has $type (list "array" "object") }}{{ $size = len $value }}{{ else if eq $type "string" }}{{ $size = len (splitList "" $value) }}{{ end }}
{{- $problem := "" }}
{{- if eq $type "null" }}{{ if not $rule.optional }}{{ $problem = "is missing" }}{{ end }}
{{- else if eq $type "" }}{{ $problem = "is a date or a number that JSON does not have. Put it in quotes" }}
{{- else if and (eq $type "object") (not (typeIs "map[string]interface {}" $value)) }}{{ $problem = "has a key that is not text. Put it in quotes" }}
{{- else if and $rule.types (not (has $type $rule.types)) }}{{ $problem = printf "must be of type %s, not %s" (join " or " $rule.types) $type }}
{{- else if and $rule.enum (not (has (print $value) (toStrings $rule.enum))) }}{{ $problem = print "must be one of " (toRawJson $rule.enum) }}
{{- else }}
  {{- range $rule.patterns }}{{ if and (eq $type "string") (not (regexMatch . $value)) }}{{ $problem = print "must match " . }}{{ end }}{{ end }}
  {{- range $relation, $limit := $rule.limits }}
    {{- $over := subf $size $limit }}
    {{- if not (get (dict "at least" (ge $over 0.0) "above" (gt $over 0.0) "at most" (le $over 0.0) "below" (lt $over 0.0)) $relation) }}
      {{- $problem = printf "must %s %s %s" (ternary "be" "have a length of" (has $type (list "integer" "number"))) $relation (toJson $limit) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if $problem }}{{ fail (printf "%s: %s %s." $document.name (.path | trimPrefix "." | default "the document") $problem) }}{{ end }}
{{- $path := .path }}
{{- $others := ternary $rule.others (dict "optional" true) (hasKey $rule "others") }}
{{- if eq $type "array" }}
  {{- $items := list }}
  {{- range $index, $item := $value }}
    {{- $it := dict "document" $document "rule" $others "value" $item "path" (printf "%s[%d]" $path $index) }}
    {{- template "conform" $it }}
    {{- if ne $it.value nil }}{{ $items = append $items $it.value }}{{ end }}
  {{- end }}
  {{- $value = $items }}
{{- else if eq $type "object" }}
  {{- $fields := $rule.fields | default dict }}
  {{- $map := dict }}
  {{- $keepsOthers := or (hasKey $rule "others") (not (hasKey $rule "fields")) }}
  {{- range $key := ternary (keys $fields $value) (keys $fields) $keepsOthers | uniq | sortAlpha }}
    {{- $name := ternary "*" $key (and $document.isSecret (not (hasKey $fields $key))) }}
    {{- $it := dict "document" $document "rule" (ternary (index $fields $key) $others (hasKey $fields $key))
        "value" (index $value $key) "path" (printf "%s.%.100s" $path $name) }}
    {{- template "conform" $it }}
    {{- if ne $it.value nil }}{{ $_ := set $map $key $it.value }}{{ end }}
  {{- end }}
  {{- $value = $map }}
{{- end }}
{{- $_ := set . "value" $value }}`,
};
