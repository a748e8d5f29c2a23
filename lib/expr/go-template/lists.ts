import { field } from '../field';
import type { Each } from '../node';
import type { Printer } from './printer';
import { apply, negated } from './syntax';

const START = { map: 'list', filter: 'list', toMap: 'dict', some: 'false', every: 'true', find: 'first list' };

/** Prints an operation over a list's items, as a loop that fills a variable. */
export function printEach(printer: Printer, { op, list, item, body }: Each): string {
  const { out } = printer;
  const result = printer.declare(START[op]);
  const assignIf = (test: string, code: string) => out.block([`if ${test}`, () => out.action(`${result} = ${code}`)]);

  printer.range(list, item, (variable) => {
    switch (op) {
      case 'map': {
        printer.withPresent(body, (code) => out.action(`${result} = ${apply('append', result, code)}`));
        return;
      }
      case 'toMap': {
        printer.withPresent(field(body, 'value'), (code) =>
          out.effect(apply('set', result, printer.print(field(body, 'key')), code)),
        );
        return;
      }
      case 'filter': {
        assignIf(printer.print(body), apply('append', result, variable));
        return;
      }
      case 'find': {
        assignIf(apply('and', apply('eq', result, 'nil'), printer.print(body)), variable);
        return;
      }
      case 'some': {
        assignIf(printer.print(body), 'true');
        return;
      }
      case 'every': {
        assignIf(negated(printer.print(body)), 'false');
        return;
      }
    }
  });
  return result;
}
