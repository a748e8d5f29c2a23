import type { Needs } from '../crossplane/needs';
import { REQUESTS } from '../crossplane/tuning';
import { isMapping } from '../kubernetes/values';

type Values = Readonly<Record<string, unknown>>;

/** Ours, with the team's merged over them as Helm would, except that `args` add up. */
export function chartValues(needs: Needs, team: Values): Values {
  const theirs: unknown[] = Array.isArray(team.args) ? team.args : [];
  const flag = (arg: unknown) => String(arg).replace(/=.*/s, '');
  const args = [...needs.coreArgs.filter((arg) => !theirs.map(flag).includes(flag(arg))), ...theirs];
  const ours = {
    resourcesCrossplane: { requests: REQUESTS.core },
    resourcesRBACManager: { requests: REQUESTS.rbacManager },
    // The chart activates every kind of every provider, which would make our activation policy pointless.
    ...(!needs.isManagedElsewhere('activation') && { provider: { defaultActivations: [] } }),
  };
  return { ...merge(ours, team), ...(args.length > 0 && { args }) };
}

function merge(base: Values, over: Values): Values {
  const entries = Object.entries(over)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]): [string, unknown] => {
      const under = base[key];
      return [key, isMapping(value) && isMapping(under) ? merge(under, value) : value];
    });
  return { ...base, ...Object.fromEntries(entries) };
}

const SECRET_NAME = /(password|passwd|passphrase|token|secret|credentials?|(^|[-_.]|api|access|private)key)$/i;
const SECRET_TEXT = /:\/\/[^/\s:@]*:[^/\s@]+@|-----BEGIN [A-Z ]*PRIVATE KEY-----/;

/** The paths of values that look like secrets. */
export function secretPaths(value: unknown, path = 'values'): string[] {
  if (typeof value === 'string') {
    const [, flag = ''] = /^--([\w-]+)=./.exec(value) ?? [];
    return SECRET_TEXT.test(value) || SECRET_NAME.test(flag) || /^kind: *Secret$/m.test(value) ? [path] : [];
  }
  if (Array.isArray(value)) return value.flatMap((item, index) => secretPaths(item, `${path}[${index}]`));
  if (!isMapping(value)) return [];
  if (value.kind === 'Secret' && (value.data ?? value.stringData)) return [path];
  if (typeof value.name === 'string' && SECRET_NAME.test(value.name) && value.value) return [`${path}.value`];
  const variables = /\.extraEnvVars\w*$/.test(path);
  return Object.entries(value).flatMap(([key, child]) =>
    variables && SECRET_NAME.test(key) && child ? [`${path}.${key}`] : secretPaths(child, `${path}.${key}`),
  );
}
