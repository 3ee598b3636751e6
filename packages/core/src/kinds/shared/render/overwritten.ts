import type { Operation } from '../../../kubernetes/index.js';
import { startsWith } from '../../../model/index.js';
import { zeroValue } from '../../../schema/index.js';
import type { PatchStep } from './steps.js';

/**
 * For the patches of one tweak or entry. Only their result is decoded, so a value that cannot be
 * decoded does no harm if a later one of them overwrites it. Another tweak or entry comes too late:
 * OpenYurt's webhook decodes after each.
 */
export function skippingOverwritten(patches: readonly PatchStep[]): PatchStep[] {
  return patches.map((step, index) => {
    const { action, source, path, fatal, operation } = step;
    if (!fatal || !operation || !isOverwritten(operation, patches.slice(index + 1))) return step;
    const message = `This never takes effect, because a later patch overwrites it. ${fatal.message}`;
    const findings = [{ rule: 'tweak-without-effect', path: fatal.path, message } as const];
    // The later patch may need something to replace or remove.
    const value = zeroValue(operation.pointer.shape);
    return { action, source, path, findings, operation: { ...operation, value } };
  });
}

function isOverwritten({ pointer: { steps } }: Operation, later: readonly PatchStep[]): boolean {
  for (const { operation } of later) {
    if (operation === undefined) continue;
    const other = operation.pointer.steps;
    const isItem = /^-?\d*$/.test(other.at(-1) ?? '');
    const inserts = isItem && operation.action === 'add';
    if (!inserts && startsWith(steps, other)) return true;
    // A patch inside the value needs it, and one that adds or removes an item may move it.
    const moves = isItem && operation.action !== 'replace' && startsWith(steps, other.slice(0, -1));
    if (moves || startsWith(other, steps)) return false;
  }
  return false;
}
