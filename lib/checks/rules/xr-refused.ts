import { admit } from '../../schema/admission';
import { segments } from '../../testing/model/field-path';
import { isRecord } from '../resources';
import { listed, type Rule } from '../rule';

export const xrRefused: Rule = {
  id: 'xr-refused',
  level: 'error',
  finds: 'An XR that its XRD does not admit, or that has fields which the XRD lacks.',
  because: 'The API server refuses it, or drops the unknown fields, long after the merge.',
  fix: 'Correct the XR, or declare the fields in the XRD.',

  *check({ inventory }) {
    for (const { type } of new Set(inventory.xrds.map((xrd) => inventory.xrdOf(xrd.type) ?? xrd))) {
      for (const source of inventory.xrsOf(type).filter((one) => !isRecord(one))) {
        const { status: _status, ...xr } = source.manifest;
        const { schemas } = inventory.kinds.get(type) ?? {};
        const schema = schemas?.get(xr.apiVersion);
        if (!schema) {
          yield { at: { source, path: ['apiVersion'] }, message: `Its XRD does not serve ${xr.apiVersion}.` };
          continue;
        }
        const { pruned, problems } = admit(schema, xr);
        const faults = [...pruned.map((path) => ({ path, message: 'not declared in the XRD' })), ...problems];
        if (!faults[0]) continue;
        const message = `Its XRD does not admit it: ${listed(faults.map((one) => `${one.path}: ${one.message}`))}.`;
        yield { at: { source, path: segments(faults[0].path) }, message };
      }
    }
  },
};
