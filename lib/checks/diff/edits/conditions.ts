import { isBuiltIn } from '../../../kubernetes/kinds';
import type { KubeObject } from '../../../kubernetes/manifest';
import { FAILURES } from '../../trials/failures';
import { DESCRIPTIVE, type Edit } from './edit';

/** Whether a template has printed `<no value>`, or the like, in a value. */
export const hasPlaceholder = (value: unknown) => typeof value === 'string' && FAILURES.missingValue.test(value);

const isOn = (value: unknown) => value === true || value === 'true';
export const turnsOn = ({ before, after }: Edit) => !isOn(before) && isOn(after);
export const turnsOff = ({ before, after }: Edit) => isOn(before) && !isOn(after);
export const wasSet = ({ before }: Edit) => before !== undefined;
export const loses = (text: RegExp) => (edit: Edit) => text.test(String(edit.before)) && !text.test(String(edit.after));
export const gains = (text: RegExp) => (edit: Edit) => !text.test(String(edit.before)) && text.test(String(edit.after));
export const dropsOneOf = (valuesOf: (object: KubeObject) => unknown[]) => (edit: Edit) =>
  valuesOf(edit.old).some((value) => !valuesOf(edit.now).includes(value));

/** A field of something that a provider or an operator makes. The fields of an XR mean what its composition says. */
export const isSetting = ({ isXr, now, path }: Edit) =>
  !isXr && !isBuiltIn(now) && path.startsWith('spec.') && !DESCRIPTIVE.test(path);
