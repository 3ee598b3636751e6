import { hasField, type ObjectShape, type Shape, type Target } from '@yurt-toolkit/schemas';
import { limits, memoizeRecent, quote, suggest } from '../../model/index.js';
import { childShape } from './steps.js';

/** An RFC 6901 pointer that fits a shape. */
export interface Pointer {
  readonly steps: readonly string[];
  readonly root: Shape;
  /** The shape of the value that it points at. */
  readonly shape: Shape;
}

export interface PointerFault {
  readonly message: string;
  /** The pointer that was surely meant. */
  readonly meant?: string | undefined;
  /** Only the last step is wrong: it names a field that decoding would drop. */
  readonly unknownField?: boolean;
}

/** Where people often believe that a pointer starts. */
const mistakenRoots = [['spec'], ['spec', 'template'], ['spec', 'template', 'spec']];

export function formatPointer(steps: readonly (string | number)[]): string {
  return steps.map((step) => `/${`${step}`.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export const parsePointer = memoizeRecent((text: string): readonly string[] =>
  text.split('/').slice(1).map(unescapeStep),
);

export function resolvePointer(
  text: string,
  root: ObjectShape,
  target: Target,
): Pointer | PointerFault {
  if (!text.startsWith('/')) return unrooted(text, root, target);
  const steps = parsePointer(text);
  if (steps.length > limits.nestingDepth) {
    return { message: `A patch path has at most ${limits.nestingDepth} steps. Shorten this one.` };
  }
  let parent: Shape | undefined;
  let shape: Shape = root;
  for (let depth = 0; depth < steps.length; depth++) {
    const child: Shape | undefined = knownChild(shape, steps[depth] ?? '', target);
    if (child === undefined) {
      if (shape.type === 'object') return unknownStep(steps, depth, shape, root, target);
      return stepIntoScalar(steps, depth, parent);
    }
    parent = shape;
    shape = child;
  }
  return { steps, root, shape };
}

function unescapeStep(step: string): string {
  return step.includes('~') ? step.replaceAll('~1', '/').replaceAll('~0', '~') : step;
}

function knownChild(shape: Shape | undefined, step: string, target: Target): Shape | undefined {
  if (shape?.type !== 'object') return childShape(shape, step);
  const field = shape.fields.get(step);
  return field !== undefined && hasField(field, target) ? field.shape : undefined;
}

function fits(steps: readonly string[], root: Shape, target: Target): boolean {
  const descend = (shape: Shape | undefined, step: string): Shape | undefined =>
    knownChild(shape, step, target);
  return steps.reduce(descend, root) !== undefined;
}

function unrooted(text: string, root: Shape, target: Target): PointerFault {
  const cause = 'A patch path starts with "/" and has "/" between its steps';
  const steps = text.includes('/')
    ? text.split('/').map(unescapeStep)
    : text.split(/[.[\]]/).filter((step) => step !== '');
  if (steps.length === 0 || !fits(steps, root, target)) {
    return { message: `${cause}, as in "/spec/replicas". Rewrite ${quote(text)} in that form.` };
  }
  const meant = formatPointer(steps);
  return { message: `${cause}. Write ${quote(meant)}.`, meant };
}

function unknownStep(
  steps: readonly string[],
  depth: number,
  shape: ObjectShape,
  root: ObjectShape,
  target: Target,
): PointerFault {
  const step = steps[depth] ?? '';
  const unknownField = depth === steps.length - 1;
  if (shape.fields.has(step)) {
    const message = `Kubernetes 1.${target.kubernetes} has no field ${quote(step)} in ${shape.name}. Remove the patch, or choose the Kubernetes version that you run.`;
    return { message, unknownField };
  }
  const cause = `${shape.name} has no field ${quote(step)}.`;
  const rerooted = mistakenRoots
    .map((prefix) => [...prefix, ...steps])
    .find((candidate) => fits(candidate, root, target));
  if (rerooted !== undefined) {
    const meant = formatPointer(rerooted);
    const message = `${cause} A patch path starts at the ${root.name}: write ${quote(meant)}.`;
    return { message, meant, unknownField };
  }
  if (step === '' && unknownField) {
    const meant = depth > 0 ? formatPointer(steps.slice(0, -1)) : undefined;
    return { message: 'The path ends in "/". End it with a field.', meant, unknownField };
  }
  const likely = suggest(step, shape.fields.keys());
  if (likely === undefined) {
    const message = `${cause} Correct the path, which starts at the ${root.name}, as in "/spec/template/spec".`;
    return { message, unknownField };
  }
  const meant = likely.certain ? formatPointer(steps.with(depth, likely.word)) : undefined;
  return { message: `${cause} Did you mean ${quote(likely.word)}?`, meant, unknownField };
}

function stepIntoScalar(
  steps: readonly string[],
  depth: number,
  parent: Shape | undefined,
): PointerFault {
  const above = steps.slice(0, depth - 1);
  if (parent?.type === 'map' && steps.at(-1) !== '') {
    const meant = formatPointer([...above, steps.slice(depth - 1).join('/')]);
    return { message: `In a patch path, "/" inside a key is "~1". Write ${quote(meant)}.`, meant };
  }
  const scalar = quote(formatPointer(steps.slice(0, depth)));
  return { message: `${scalar} is a single value, with nothing inside it. End the path there.` };
}
