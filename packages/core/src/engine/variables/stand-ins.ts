import type { Shape } from '@yurt-toolkit/schemas';
import { isError } from '../../kinds/index.js';
import { childShape, withValue } from '../../kubernetes/index.js';
import { deepEqual, type Finding, holdsVariable, type Scalar } from '../../model/index.js';
import { isAboutVariable, variablesIn } from './find.js';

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

/** A list or map for each variable that stands for one. */
function standInsFor(object: unknown, root: Shape): Scalar[] {
  return variablesIn(object).flatMap(({ path, value }) => {
    const shape = path.reduce<Shape | undefined>(childShape, root);
    const replacement = shape && holdsVariable(value) ? standIn(shape, value) : value;
    return replacement === value ? [] : { path, value: replacement };
  });
}

/** Puts a list or map where a variable stands for one, so that rules can judge all the rest. */
export function withStandIns<T>(object: T, root: Shape): T {
  return standInsFor(object, root).reduce(
    (result, { path, value }) => withValue(result, path, value),
    object,
  );
}

/** Whether a finding judges a stand-in. A warning beside one often says what it seems to lack. */
export function blamesStandIn(finding: Finding, written: unknown, root: Shape): boolean {
  if (isAboutVariable(finding, written)) return true;
  if (isError(finding)) return false;
  const beside = [finding.path, finding.path.slice(0, -1)];
  // Almost any rule looks into a whole spec.
  return standInsFor(written, root).some(
    ({ path }) => path.at(-1) === 'spec' || beside.some((one) => deepEqual(one, path.slice(0, -1))),
  );
}
