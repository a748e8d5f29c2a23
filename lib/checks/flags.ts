import { at } from './fields';
import type { Inventory } from './inventory';
import { isExample } from './references';

/** What a program is started with. */
interface Launch {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string | undefined>>;
}

const variableFor = (flag: string) => flag.toUpperCase().replaceAll('-', '_');

/** The value of a flag, from the arguments or else from the variable that stands for it. The last one wins. */
export function flagOf({ args = [], env = {} }: Launch, flag: string): string | undefined {
  const values = args.flatMap((arg, index) => {
    if (arg.startsWith(`--${flag}=`)) return [arg.slice(flag.length + 3)];
    return arg === `--${flag}` ? args.slice(index + 1, index + 2) : [];
  });
  return values.at(-1) ?? env[variableFor(flag)];
}

/** Whether a switch is on or off. Undefined where it is left at its default. */
export function switchOf({ args = [], env = {} }: Launch, flag: string): boolean | undefined {
  const isOn = (value = 'true') => !/^(f|false|0|no|)$/i.test(value);
  const arg = args.findLast((one) => one === `--no-${flag}` || one.split('=')[0] === `--${flag}`);
  if (arg !== undefined) return arg !== `--no-${flag}` && isOn(arg.split('=')[1]);
  return variableFor(flag) in env ? isOn(env[variableFor(flag)]) : undefined;
}

/** The provider-kubernetes among the inputs, and whether it runs with a switch. `on` is absent where that is not known. */
export function providerSwitch(inventory: Inventory, flag: string): { name?: string; on?: boolean } {
  const providers = inventory.packages.filter(
    ({ kind, shortName }) => kind === 'Provider' && shortName === 'provider-kubernetes',
  );
  // An example says nothing of how the real one runs, unless all is an example.
  const isAllShown = inventory.compositions.every(({ source }) => isExample(inventory, source));
  const provider = providers.findLast(({ source }) => isAllShown || !isExample(inventory, source));
  if (!provider) return {};
  const { name, runtimeConfig, runtimeConfigName, source } = provider;
  const configuredElsewhere = runtimeConfigName !== 'default' || at(source.manifest, 'spec.controllerConfigRef');
  if (!runtimeConfig && configuredElsewhere) return { name };
  return { name, on: switchOf(provider, flag) ?? false };
}
