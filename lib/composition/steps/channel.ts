import { Lazy } from 'cdk8s';
import { CHANNEL_LABELS } from '../stored/annotations';

export type Channel = 'stable' | 'canary';

/**
 * A stable revision is in both channels. With one label for the channel, a canary XR would stay on the last canary for
 * good, and miss every stable change after it.
 */
export function channelLabels(release: () => Channel | undefined): Record<string, string> {
  const label = (isSet: () => boolean) => Lazy.any({ produce: () => (isSet() ? 'true' : undefined) }) as string;
  return {
    [CHANNEL_LABELS.canary]: label(() => release() !== undefined),
    [CHANNEL_LABELS.stable]: label(() => release() === 'stable'),
  };
}

/**
 * Crossplane gives its default selector only to an XR that has no revision yet, and ignores the selector of a Manual
 * one. Those XRs take the newest revision whatever its labels, so a canary has to turn them away itself.
 */
export const CANARY_ONLY = `{{- $labels := dig "spec" "crossplane" "compositionRevisionSelector" "matchLabels" dict .observed.composite.resource }}
{{- if not (hasKey $labels "${CHANNEL_LABELS.canary}") }}
  {{- fail "this revision is a canary, and the XR did not ask for one. Set spec.crossplane.compositionRevisionSelector.matchLabels to ${CHANNEL_LABELS.stable}: 'true', with compositionUpdatePolicy: Automatic" }}
{{- end }}
`;
