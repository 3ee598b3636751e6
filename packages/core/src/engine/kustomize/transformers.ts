import { listAt, type Path, type Place, textAt, valueAt } from '../../model/index.js';
import { type History, type Kustomization, within } from './model.js';
import { addedLabels, isTargeted } from './selection.js';

/** The field of a kustomization, such as `images`, that set a value which no layer holds. */
export function transformerOf(history: History, path: Path, value: unknown): Place | undefined {
  for (const kustomization of history.kustomizations.toReversed()) {
    const { fields, place } = kustomization;
    const label = addedLabels(kustomization).find(
      (added) => added.key === path.at(-1) && added.value === value,
    );
    const field = replacementOf(history, kustomization, path) ?? fieldOf(fields, path, value);
    const found = field ? within(place, ...field) : label?.place;
    if (found) return found;
  }
  return undefined;
}

function fieldOf(fields: Kustomization['fields'], path: Path, value: unknown): Path | undefined {
  const key = path.at(-1) ?? '';
  const candidates: Path[] = [['commonAnnotations', key]];
  if (key === 'namespace') candidates.push(['namespace']);
  if (key === 'replicas') {
    candidates.push(
      ...listAt(fields, ['replicas']).map((_, index) => ['replicas', index, 'count']),
    );
  }
  const same = candidates.find((candidate) => valueAt(fields, candidate) === value);
  if (same !== undefined || typeof value !== 'string') return same;
  if (path.join('.') === 'metadata.name') return faultyAffix(fields, value);
  return /image$/i.test(String(key)) ? imageField(fields, value) : undefined;
}

/** A prefix is to blame for a name only if it has a character that none may have, or it is long. */
function faultyAffix(fields: Kustomization['fields'], name: string): Path | undefined {
  const key = ['namePrefix', 'nameSuffix'].find((candidate) => {
    const affix = textAt(fields, [candidate]) ?? '';
    return /[^a-z\d-]/.test(affix) || affix.length > name.length / 2;
  });
  return key === undefined ? undefined : [key];
}

function imageField(fields: Kustomization['fields'], image: string): Path | undefined {
  for (const [index, entry] of listAt(fields, ['images']).entries()) {
    const name = textAt(entry, ['newName']) ?? textAt(entry, ['name']);
    if (name === undefined || !/^([:@]|$)/.test(image.replace(name, ''))) continue;
    const keys = /[^a-z\d./:_-]/.test(name) ? ['newName'] : ['digest', 'newTag', 'newName'];
    const key = keys.find((candidate) => valueAt(entry, [candidate]) !== undefined);
    if (key !== undefined) return ['images', index, key];
  }
  return undefined;
}

function replacementOf(history: History, { fields }: Kustomization, path: Path): Path | undefined {
  for (const [index, replacement] of listAt(fields, ['replacements']).entries()) {
    for (const [position, target] of listAt(replacement, ['targets']).entries()) {
      if (!isTargeted(history, valueAt(target, ['select']))) continue;
      const field = listAt(target, ['fieldPaths']).findIndex((text) => leadsTo(String(text), path));
      if (field !== -1) return ['replacements', index, 'targets', position, 'fieldPaths', field];
    }
  }
  return undefined;
}

/** In `containers.[name=web].image`, any step but a plain key may stand for an item of a list. */
function leadsTo(fieldPath: string, path: Path): boolean {
  const steps = fieldPath.match(/\[[^\]]*\]|[^.]+/g) ?? [];
  return (
    steps.length === path.length &&
    steps.every((step, index) => {
      const actual = path[index];
      if (typeof actual === 'number') return !/^\d+$/.test(step) || Number(step) === actual;
      return step.replace(/^\[|\]$/g, '') === actual;
    })
  );
}
