import { ComposedChart } from 'cdk8s-crossplane';
import { z } from 'zod';
import { goTemplating } from '../../lib/simulator/functions/go-templating';
import { platform } from '../composition/platform';
import { declaredProps, type Prop, reachableProps, TEXTS } from './plus-props';

const FIELDS = { string: z.string().min(1), number: z.int().min(1) };
const VALUES = {
  string: ['value', `/A "b": ${'c'.repeat(70)}`, '::/0', ...Object.values(TEXTS)],
  number: [7, 1024, 30, 80],
};

function programOf({ make, type }: Prop, fixed?) {
  return platform(
    FIELDS,
    (c, { spec }) =>
      new ComposedChart(c, 'app', {
        namespace: 'apps',
        allowFixedNames: true,
        build: (chart, { text, integer }) =>
          make(chart, fixed ?? (type === 'string' ? text(spec.string) : integer(spec.number))),
      }),
    { scope: 'Cluster' },
  );
}

/** What a pass sends, less what comes from keys and from the template's hash. */
async function rendered({ composition }, spec) {
  const { input } = composition.node.defaultChild.toJson().spec.pipeline[0];
  const resource = { apiVersion: 'example.org/v1alpha1', kind: 'App', metadata: { name: 'shop' }, spec };
  const { desired } = await goTemplating(
    { input, observed: { composite: { resource } } },
    { random: () => 0, now: new Date(0) },
  );
  const manifests = Object.values<any>(desired.resources).map((one) => one.resource);
  const text = JSON.stringify(manifests, (key, value) => (key === 'cdk8s-crossplane/revision' ? undefined : value));
  const defaultNames = manifests.map(({ metadata }) => metadata.name).filter((name) => name.startsWith('shop-app-'));
  return defaultNames.reduce((result, name, index) => result.replaceAll(name, `name-${index}`), text);
}

function attempt<T>(action: () => T): T | Error {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

async function outcomeOf(prop: Prop): Promise<string> {
  const marked = attempt(() => programOf(prop));
  let [compared, problem] = [0, ''];
  for (const value of VALUES[prop.type]) {
    const fixed = attempt(() => programOf(prop, value));
    if (fixed instanceof Error) problem = fixed.message;
    else if (marked instanceof Error)
      return marked.message.includes(`spec.${prop.type}`) ? 'refused' : `refused without a name: ${marked.message}`;
    else if ((await rendered(marked, { [prop.type]: value })) !== (await rendered(fixed, {})))
      return `wrong for ${value}`;
    else if (++compared === 2) break;
  }
  return compared > 0 ? 'carried' : `takes no value: ${problem}`;
}

const props = reachableProps();

test('the search reaches every prop that takes text or a number', () => {
  expect(declaredProps().filter((name) => !props.some((prop) => prop.name === name))).toEqual([]);
});

test('each prop of cdk8s-plus gives what a fixed value gives, or is refused by name', async () => {
  const outcomes: Record<string, string[]> = {};
  for (const prop of props) (outcomes[await outcomeOf(prop)] ??= []).push(prop.name);
  const { carried, refused, ...others } = outcomes;
  expect(others).toEqual({});
  expect({ carried: carried.length, refused: refused.sort() }).toMatchSnapshot();
});
