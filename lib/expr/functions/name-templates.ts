// Clusters hold the names that these give, so what they compute never changes.
import type { NamedTemplate } from './description';

/** A readable prefix, cut to fit, and a hash of what tells this name from others. */
export const HASHED_NAME: NamedTemplate = {
  name: 'hashedName',
  text: `{{- $text := regexReplaceAll "[^a-z0-9]+" (lower (first .)) "-" | regexFind "[a-z].*" }}
{{- $text | trunc (int (sub (index . 1) 9)) | trimSuffix "-" | default "x" }}-{{ slice . 2 | join "/" | sha256sum | trunc 8 }}`,
};

export const FIT_NAME: NamedTemplate = {
  name: 'fitName',
  uses: [HASHED_NAME],
  text: `{{- $text := first . }}
{{- if and (le (len $text) (index . 1)) (regexMatch (last .) $text) }}{{ $text }}
{{- else }}{{ template "hashedName" list $text (min (index . 1) 63) $text }}{{ end }}`,
};
