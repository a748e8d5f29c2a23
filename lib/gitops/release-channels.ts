import { Construct } from 'constructs';
import { Composition } from '../composition/composition';
import type { Channel } from '../composition/steps/channel';
import { CHANNEL_LABELS } from '../composition/stored/annotations';
import { Needs } from '../crossplane/needs';
import { Plane } from '../crossplane/plane';
import type { Synthesised, SynthFinding } from '../crossplane/plane-output';
import type { CompositionChoice, Xrd } from '../crossplane/xrd';
import { xrdKind } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind } from '../kubernetes/manifest';

export interface ReleaseChannelsProps {
  /** The API whose compositions are released through channels. */
  readonly xrd: Xrd;

  /** Who gets the compositions as they are now written: every XR, or only those that select `canary`. */
  readonly release: Channel;

  /**
   * The names of the compositions that `release` applies to. The others are stable.
   *
   * @default - all of the Xrd's
   */
  readonly compositions?: readonly string[];
}

/** Lets a change of composition reach a few XRs first. New XRs select `stable`. */
export class ReleaseChannels extends Construct {
  /** The `spec.crossplane` of an XR that follows a channel. */
  static select(channel: Channel): CompositionChoice {
    return { compositionRevisionSelector: { matchLabels: selector(channel, 'ReleaseChannels.select()') } };
  }

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ReleaseChannelsProps,
  ) {
    super(scope, id);
    const { xrd, release, compositions } = props;
    selector(release, this.node.path);
    const plane = Plane.of(xrd);
    const channels = `channels for ${xrd.name}`;
    plane.claim(channels, this, 'Keep one.');
    xrd._channelOf = (name) => {
      if (plane.ownerOf(channels) !== this) return undefined;
      return compositions?.includes(name) === false ? 'stable' : release;
    };
    xrd._setDefaultRevisionSelector(this, selector('stable', this.node.path));
    // A canary's first step needs it. Installing it either way keeps a promotion from touching packages.
    Needs.of(xrd).function(xrd, 'go-templating');
    plane.checks.add(this, (objects) =>
      this.faults(objects).map((message): SynthFinding => ({ level: 'error', path: this.node.path, message })),
    );
  }

  private faults(objects: readonly Synthesised[]): string[] {
    const { xrd, compositions = [] } = this.props;
    const names = objects.flatMap(({ construct: { node } }) =>
      node.scope instanceof Composition && node.scope.xrd === xrd ? [node.scope.name] : [],
    );
    const definition = objects.find(
      ({ manifest }) => groupKind(manifest) === xrdKind && manifest.metadata.name === xrd.name,
    );
    const isManual = at(definition?.manifest, 'spec.defaultCompositionUpdatePolicy') === 'Manual';
    return [
      ...compositions
        .filter((name) => !names.includes(name))
        .map((name) => `${xrd.kind} has no composition "${name}". Choose from ${names.join(', ')}.`),
      ...(isManual
        ? [
            'Crossplane ignores the channel of an XR whose update policy is Manual. ' +
              `Remove defaultCompositionUpdatePolicy from ${xrd.node.path}.`,
          ]
        : []),
    ];
  }
}

function selector(channel: Channel, where: string): Record<string, string> {
  if (Object.hasOwn(CHANNEL_LABELS, channel)) return { [CHANNEL_LABELS[channel]]: 'true' };
  throw new Error(`${where}: there is no channel "${channel}". Choose stable or canary.`);
}
