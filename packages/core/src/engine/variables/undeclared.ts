import type { Shape } from '@yurt-toolkit/schemas';
import { childShape } from '../../kubernetes/index.js';
import { type Finding, quote, type Settings, variableNames } from '../../model/index.js';
import { variablesIn } from './find.js';

/** As text, such a variable is sure to be refused, and nothing is known to fill it in. */
export function undeclaredVariables(
  object: unknown,
  root: Shape,
  { declaredVariables: declared = [] }: Settings,
): Finding[] {
  if (declared.includes('*')) return [];
  return variablesIn(object).flatMap(({ path, value }) => {
    const type = path.reduce<Shape | undefined>(childShape, root)?.type;
    if (type !== 'integer' && type !== 'number' && type !== 'quantity') return [];
    const name = variableNames(String(value)).find((one) => !declared.includes(one));
    if (name === undefined) return [];
    const message = `Only a ${type === 'quantity' ? type : 'number'} can stand here, and no deployer is known to fill in ${quote(name)}. Write the value, or list the name under "variables" in .yurt.yaml.`;
    return { rule: 'undeclared-variable', path, message };
  });
}
