import type { Shape } from '@yurt-toolkit/schemas';
import { holdsVariable } from '../model/index.js';
import { childShape, withValue } from '../patch/index.js';
import { variablesIn } from './find.js';

/** The least that has a shape, with the variable wherever a rule would look for a name. */
function standIn(shape: Shape, variable: string): unknown {
  if (shape.type === 'array') return [standIn(shape.items, variable)];
  if (shape.type === 'map') return { [variable]: standIn(shape.values, variable) };
  if (shape.type !== 'object') return variable;
  const fields = [...shape.fields]
    .filter(([key, { required }]) => required === true || key === 'name' || key === 'matchLabels')
    .map(([key, field]) => [key, standIn(field.shape, variable)]);
  return Object.fromEntries(fields);
}

/** Puts a list or map where a variable stands for one, so that rules can judge all the rest. */
export function withStandIns<T>(object: T, root: Shape): T {
  return variablesIn(object).reduce((result, { path, value }) => {
    const shape = path.reduce<Shape | undefined>(childShape, root);
    if (shape === undefined || !holdsVariable(value)) return result;
    const replacement = standIn(shape, value);
    return replacement === value ? result : withValue(result, path, replacement);
  }, object);
}
