import { accountAnnotation, isManagedResource } from '../../kubernetes/crossplane-kinds';
import { isHelmRelease } from '../../kubernetes/helm';
import { policiesOf } from '../../kubernetes/management-policies';
import { groupOf, type KubeObject } from '../../kubernetes/manifest';
import { coreInstallOf } from '../core-install';
import { flagOf, providerSwitch, switchOf } from '../flags';
import type { Inventory, PackageEntry } from '../inventory';
import { grantsOn, missingVerbs } from '../rights';
import type { Placed } from '../trials/placed';
import type { AuditAnswers } from './result';

/** The resource whose management policies and provider decide, if there is one. */
export function managerOf({ carrier, object }: Placed): KubeObject | undefined {
  return carrier ?? (isManagedResource(object) ? object : undefined);
}

function providerOf(inventory: Inventory, managed: KubeObject): PackageEntry | undefined {
  const [service = '', cloud = ''] = groupOf(managed.apiVersion).split('.');
  const names = [`provider-${cloud}-${service}`, `provider-${service}`];
  return inventory.packages.find(({ kind, shortName }) => kind === 'Provider' && names.includes(shortName));
}

/** How often a managed resource is polled, in words that follow "every". */
export function pollOf(inventory: Inventory, managed: KubeObject): { text: string; isDefault: boolean } {
  const provider = providerOf(inventory, managed);
  const interval = provider && flagOf(provider, 'poll');
  if (interval !== undefined) return { text: interval, isDefault: false };
  return provider && (provider.runtimeConfig ?? provider.runtimeConfigName === 'default')
    ? { text: "10m, the provider's default", isDefault: true }
    : { text: '10m, unless its provider, whose settings are not among the inputs, is set otherwise', isDefault: false };
}

function nativeDrift(inventory: Inventory): AuditAnswers['drift'] {
  const core = coreInstallOf(inventory) ?? {};
  return switchOf(core, 'enable-realtime-compositions') === false
    ? {
        verdict: 'polled',
        text: `Every ${flagOf(core, 'poll-interval') ?? '1m'}, since realtime compositions are off.`,
      }
    : { verdict: 'watched', text: 'At once: Crossplane watches it.' };
}

/** Is drift detected, and how fast? */
export function driftOf(inventory: Inventory, placed: Placed): AuditAnswers['drift'] {
  const managed = managerOf(placed);
  if (!managed) return nativeDrift(inventory);
  if (policiesOf(managed).paused) {
    return { verdict: 'never', text: 'Never: it is paused.', fix: 'Remove the pause, or give it management policies.' };
  }
  const poll = pollOf(inventory, managed);
  const polled = { verdict: 'polled', text: `Every ${poll.text}.` } as const;
  if (!placed.carrier) return polled;
  if (managed.spec?.watch !== true) {
    return poll.isDefault
      ? { ...polled, fix: 'Set watch: true, or give provider-kubernetes a shorter --poll.' }
      : polled;
  }

  const { on } = providerSwitch(inventory, 'enable-watches');
  if (on === undefined) {
    const text =
      'At once if provider-kubernetes has --enable-watches, and otherwise at its next poll. Its settings are not among the inputs.';
    return { verdict: 'unknown', text };
  }
  if (!on) {
    const fix = 'Give provider-kubernetes --enable-watches. Without it, watch: true does nothing.';
    return { ...polled, fix };
  }
  const { grants } = grantsOn(inventory, managed.metadata.annotations?.[accountAnnotation] ?? placed.target);
  const isKnown = grants.length > 0;
  if (isKnown && missingVerbs(inventory, grants, placed.object, ['list', 'watch']).length > 0) {
    return { ...polled, fix: 'Let the account on the target list and watch this kind in all namespaces.' };
  }
  const proviso = isKnown ? '' : ', provided that the account on the target may list and watch the kind';
  return { verdict: 'watched', text: `At once: the provider watches it${proviso}.` };
}

/** What happens when it is changed from outside? */
export function outsideChangeOf(placed: Placed, green: AuditAnswers['green']): AuditAnswers['outsideChange'] {
  const managed = managerOf(placed);
  const { create = true, update = true } = managed ? policiesOf(managed) : {};
  const status = {
    working: ' The XR is red while it is broken.',
    available: ' The XR is red only while it is down.',
    applied: ' The XR stays green if that breaks it.',
    exists: '',
    unknown: '',
  }[green.verdict];
  if ((managed && policiesOf(managed).paused) || (!create && !update)) {
    return { verdict: 'left', text: `An edit or a deletion stays.${status}` };
  }
  if (isHelmRelease(placed.object) && create) {
    const text = "It is installed again if it is uninstalled. An edit or a deletion of the chart's objects stays.";
    return { verdict: 'recreated', text };
  }
  if (!update) return { verdict: 'recreated', text: `It is recreated if deleted. An edit stays.${status}` };
  if (!create) return { verdict: 'reverted', text: `Fields that are set are put back. A deletion stays.${status}` };
  return { verdict: 'restored', text: `Fields that are set are put back, and it is recreated if deleted.${status}` };
}
