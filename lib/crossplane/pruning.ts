export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The annotations that stop each tool from deleting an object that has left Git. */
export const ARGO_CD_KEEP = { [SYNC_OPTIONS]: 'Prune=false,Delete=false' };
export const FLUX_KEEP = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };

/** Joins lists of Argo CD's sync options. Of two that set one option, the later wins. */
export function syncOptions(...lists: readonly (string | undefined)[]): string {
  const options = lists.flatMap((list) => list?.split(',') ?? []).map((option) => option.trim());
  return [...new Map(options.map((option) => [option.split('=')[0], option])).values()].join(',');
}

/** Adds both tools' protection to a user's annotations. Whatever those say about pruning stands. */
export function neverPruned(own: Readonly<Record<string, string>> = {}): Record<string, string> {
  return { ...FLUX_KEEP, ...own, [SYNC_OPTIONS]: syncOptions(ARGO_CD_KEEP[SYNC_OPTIONS], own[SYNC_OPTIONS]) };
}
