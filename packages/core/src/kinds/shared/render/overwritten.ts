import { startsWith } from '../../../model/index.js';
import type { PatchStep } from './steps.js';

/**
 * For patches that always apply together. Only their result is decoded, so a value of the wrong
 * type does no harm if a later patch replaces it.
 */
export function skippingOverwritten(patches: readonly PatchStep[]): PatchStep[] {
  return patches.map((step, index) => {
    if (step.fatal?.rule !== 'wrong-type' || !isOverwritten(patches, index)) return step;
    const { action, source, path, fatal } = step;
    const message = `This never takes effect, because a later patch replaces it. ${fatal.message}`;
    const finding = { rule: 'tweak-without-effect', path: fatal.path, message } as const;
    return { action, source, path, findings: [finding] };
  });
}

function isOverwritten(patches: readonly PatchStep[], index: number): boolean {
  const { action, pointer } = patches[index]?.operation ?? {};
  if (pointer === undefined) return false;
  const { steps } = pointer;
  const inserts = action === 'add' && /^-?\d*$/.test(steps.at(-1) ?? '');
  if (inserts) return false;
  // A patch beside or above the value may move it, and one inside it needs it.
  const next = patches.find(({ operation }, place) => {
    const other = operation?.pointer.steps;
    if (place <= index || other === undefined) return false;
    return startsWith(steps, other.slice(0, -1)) || startsWith(other, steps);
  })?.operation;
  return next?.action === 'replace' && startsWith(steps, next.pointer.steps);
}
