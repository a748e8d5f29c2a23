import type { IConstruct } from 'constructs';

/** The property that an app has while it writes what has passed validation. */
const VALIDATED = Symbol('validated');

/** Adds a validation that runs once in `app.synth()`, although cdk8s validates the app again before it writes. */
export function addValidation(construct: IConstruct, validate: () => string[]): void {
  const { root } = construct.node;
  construct.node.addValidation({ validate: () => (VALIDATED in root ? [] : validate()) });
}

export function whileValidated(app: IConstruct, write: () => void): void {
  Reflect.set(app, VALIDATED, true);
  try {
    write();
  } finally {
    Reflect.deleteProperty(app, VALIDATED);
  }
}
