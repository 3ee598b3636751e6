import {
  type Finding,
  isList,
  isObject,
  type Path,
  quote,
  type Report,
} from '../../../model/index.js';
import { placeholders } from '../render/keys.js';
import { isPatchPath } from './findings.js';

/** Either placeholder, and the ways in which people misspell them. */
const lookalike = /\{\{\s*\.?(?:node)?[-_]?pool(?:[-_.]?name)?\s*\}\}/gi;

/** Finds placeholders that nothing replaces: the wrong one, or one outside a patch's value. */
export function checkPlaceholders(resource: { readonly kind: string }, report: Report): void {
  if (!hasBraces(resource)) return;
  const path: (string | number)[] = [];
  const visit = (value: unknown): void => {
    if (typeof value === 'string') {
      const finding = value.includes('{{') ? unreplaced(value, [...path]) : undefined;
      if (finding !== undefined) report(finding);
    } else if (isList(value)) {
      for (let index = 0; index < value.length; index++) descend(index, value[index]);
    } else if (isObject(value)) {
      for (const key in value) descend(key, value[key]);
    }
  };
  const descend = (step: string | number, value: unknown): void => {
    path.push(step);
    visit(value);
    path.pop();
  };
  for (const [key, value] of Object.entries(resource)) {
    if (key === 'spec' || key === 'entries') descend(key, value);
  }
}

/** Nearly no resource has any, and this tells so without keeping track of paths. */
function hasBraces(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value === 'string' && value.includes('{{');
  if (isList(value)) return value.some(hasBraces);
  for (const key in value) if (hasBraces(value[key as keyof object])) return true;
  return false;
}

/** The placeholder that is replaced at a path, if any is. */
function placeholderAt(path: Path): string | undefined {
  if (path[0] === 'entries') {
    return path[2] === 'patches' && path[4] === 'value' ? placeholders.overrider : undefined;
  }
  const isInValue = path[2] === 'workloadTweaks' && path[5] === 'patches' && path[7] === 'value';
  return isInValue ? placeholders.tweak : undefined;
}

function unreplaced(text: string, path: Path): Finding | undefined {
  const replaced = placeholderAt(path);
  const found = text.match(lookalike)?.find((match) => match !== replaced);
  if (found === undefined) return undefined;
  const rule = 'unreplaced-placeholder';
  if (replaced !== undefined) {
    const message = `${quote(found)} stays as it is: only ${quote(replaced)} becomes the pool's name here. Write that.`;
    const value = text.replaceAll(lookalike, replaced);
    const changes = [{ action: 'set', path, value }] as const;
    return { rule, path, message, repair: { title: `Change to ${quote(replaced)}`, changes } };
  }
  // Anything else in braces may be meant for the application's own templates.
  if (found !== placeholders.tweak && found !== placeholders.overrider) return undefined;
  const advice = isPatchPath(path)
    ? 'Patch the map above it, with this key in the value.'
    : 'Set this field with such a patch.';
  const message = `${quote(found)} stays as it is: the pool's name is filled in only in the "value" of a tweak's or an overrider's patch. ${advice}`;
  return { rule, path, message };
}
