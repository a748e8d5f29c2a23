import { apply, dict, select, type Variable, variable } from '../../go-template/tree';
import { describe } from '../inspect';
import { argument, type Call, type DocumentFn } from '../node';
import { direct, type FunctionDescription, templateOnly, type Lowering } from './description';
import { CONFORM, YAML } from './document-templates';

/** Parses and checks a text. Gives a map with the `value`, and with the paths of the fields that were `defaulted`. */
export function parsed(lowering: Lowering, call: Call): Variable {
  const { out } = lowering;
  const [text, rule] = [argument(call, 0), argument(call, 1)];
  const isSecret = lowering.isSecret(text);
  const format = call.fn === 'parseJson' ? 'JSON' : 'YAML';
  if (isSecret && format === 'YAML') {
    throw new Error(
      `${lowering.label}: ${describe(text)} is secret, and the function's YAML parser quotes its input when it fails. ` +
        'Use parseJson(), or regexFind().',
    );
  }

  // The rule is written once, however often the text is read. An error of the YAML parser gives this template's name.
  const it = variable('.');
  const name = `${describe(text)} as ${format}`;
  const template = lowering.template(name, () => {
    out.set(it, 'name', apply('printf', '%s: %s', select(it, 'label'), name));
    out.set(it, 'value', apply(format === 'JSON' ? 'fromJson' : 'fromYaml', select(it, 'text')));
    if (format === 'JSON') {
      // fromJson gives nil in place of an error. mustFromJson would quote a character of the text.
      const isBroken = apply(
        'and',
        apply('eq', select(it, 'value'), null),
        apply('ne', apply('trim', select(it, 'text')), 'null'),
      );
      out.if(isBroken, () =>
        out.print(apply('fail', apply('printf', '%s: %s is not JSON.', select(it, 'label'), describe(text)))),
      );
    }
    out.set(it, 'defaulted', apply('list'));
    out.set(it, 'isSecret', isSecret);
    const whole = variable('$whole');
    out.declare(whole, dict({ document: it, path: '', value: select(it, 'value'), rule: lowering.lower(rule) }));
    lowering.run(CONFORM, whole);
    out.set(it, 'value', select(whole, 'value'));
  });
  const document = lowering.declare(dict({ label: lowering.label, text: lowering.lower(text) }));
  lowering.run(template, document);
  return document;
}

const parse = templateOnly('varies', (lowering, call) => select(parsed(lowering, call), 'value'));

export const DOCUMENT_FUNCTIONS: Readonly<Record<DocumentFn, FunctionDescription>> = {
  json: templateOnly('string', direct('toRawJson')),
  yaml: templateOnly('string', (lowering, call) => lowering.include(YAML, lowering.lower(argument(call, 0)))),
  parseJson: parse,
  parseYaml: parse,
};
