// Generated requests for function-environment-configs and function-extra-resources.
import { ENVIRONMENT_KEY } from '../../../lib/simulator/functions/environment-configs';
import type { Dice } from '../../runner/dice';
import { composite, fieldsOf, some } from './parts';

function source(roll: Dice) {
  const { pick, chance } = roll;
  if (chance(40)) return { ...fieldsOf(roll, { type: ['Reference'] }), ref: { name: 'named' } };
  const label = (index: number) => ({
    key: `label-${index}`,
    ...(chance(40)
      ? { type: 'Value', value: 'fixed' }
      : {
          valueFromFieldPath: pick(['spec.stage', 'spec.stage', 'spec.stage', 'spec.count', 'spec.absent']),
          ...fieldsOf(roll, {
            type: ['FromCompositeFieldPath'],
            fromFieldPathPolicy: ['Optional', 'Optional', 'Required'],
          }),
        }),
  });
  const options = {
    minMatch: [0, 1, 2],
    maxMatch: [0, 1, 2],
    sortByFieldPath: ['data.rank', 'data.word', 'data.none'],
  };
  const matchLabels = [label(0), ...some(roll, 1, () => label(1))];
  return { type: 'Selector', selector: { matchLabels, ...fieldsOf(roll, options, 40) } };
}

const data = (roll: Dice) =>
  fieldsOf(roll, {
    rank: [1, 2, 10],
    word: ['a', 'b', 'B'],
    list: [[1], [2, 3]],
    map: [{ a: 1 }, { a: 2, b: { c: 1 } }, 'flat', null],
  });

/** What Crossplane sends back for what a function asked for. */
export function answers(roll: Dice, requirements) {
  const found = ({ apiVersion, kind, matchName }, index: number) => ({
    resource: {
      apiVersion,
      kind,
      metadata: { name: matchName ?? `${roll.pick(['a', 'b', 'c'])}${index}` },
      ...(roll.chance(95) && { data: data(roll) }),
    },
  });
  return Object.fromEntries(
    Object.entries<any>(requirements?.resources ?? {}).map(([name, selector]) => {
      const count = roll.pick(selector.matchName ? [0, 1, 1, 1] : [0, 1, 1, 2, 3]);
      return [name, { items: Array.from({ length: count }, (_, index) => found(selector, index)) }];
    }),
  );
}

const policy = (roll: Dice) => fieldsOf(roll, { policy: [{ resolution: 'Optional' }, { resolution: 'Required' }] }, 50);

export function environmentRequest(roll: Dice) {
  const configs = some(roll, 3, () => {
    const one: any = source(roll);
    if (one.selector) Object.assign(one.selector, fieldsOf(roll, { mode: ['Single', 'Multiple', 'Multiple'] }));
    // The real one merges different paths in no fixed order, so these do not overlap the data.
    return { ...one, ...fieldsOf(roll, { toFieldPath: ['under', 'deep.under'] }, 30) };
  });
  const spec = { environmentConfigs: configs, ...policy(roll), ...fieldsOf(roll, { defaultData: [data(roll)] }, 40) };
  return {
    input: { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec },
    observed: { composite },
    context: fieldsOf(
      roll,
      { [ENVIRONMENT_KEY]: [{ apiVersion: 'example.org/v1', kind: 'Earlier', ...data(roll) }], other: [1] },
      40,
    ),
  };
}

export function extraRequest(roll: Dice) {
  const extras = some(roll, 2, (index) => ({
    ...source(roll),
    ...fieldsOf(roll, { namespace: ['shop'] }, 50),
    apiVersion: 'v1',
    kind: 'ConfigMap',
    into: `into-${index}`,
  }));
  const spec = { extraResources: extras, ...policy(roll) };
  return {
    input: { apiVersion: 'extra-resources.fn.crossplane.io/v1beta1', kind: 'Input', spec },
    observed: { composite },
  };
}
