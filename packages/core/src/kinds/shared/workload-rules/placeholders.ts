import { type Finding, type Path, quote, scalarsIn, setTo } from '../../../model/index.js';
import {
  holdsBraces,
  placeholders,
  placeholderFor,
  type ValueSource,
} from '../render/placeholders.js';
import type { Context } from '../rule.js';
import { isPatchPath } from './findings.js';
import { poolLabels } from './near-misses.js';

/** Either placeholder, and the ways in which people misspell them. */
const lookalike = /\{\{\s*\.?(?:node)?[-_]?pool(?:[-_.]?name)?\s*\}\}/gi;

/** The same for a pool's label or annotation, with the source and the key. */
const valueLookalike =
  /\{\{\s*\.?(?:node)?[-_]?pool[-_.]?(label|annotation)s?[\s:.=]+([\w./-]+)\s*\}\}/gi;

const bareName = /\{\{\s*([a-z][\w./:-]*)\s*\}\}/gi;
/** What only a template language has: a variable, a pipeline, a call or the end of a block. */
const templateSyntax = /\{\{-?\s*(?:[.$#/"(]|end\b|[\w.]+\s*[|(]|[\w.]+\s+[^\s}])|\{%/;

/** Finds placeholders that nothing replaces: the wrong one, or one outside a patch's value. */
export function checkPlaceholders(resource: { readonly kind: string }, context: Context): void {
  for (const { path, value } of scalarsIn(resource, holdsBraces)) {
    const isAuthored = path[0] === 'spec' || path[0] === 'entries';
    const text = String(value);
    if (!isAuthored || !holdsBraces(text.replaceAll(placeholderAt(path) ?? '', ''))) continue;
    const finding =
      unreplaced(text, path) ?? unreplacedPoolValue(text, path) ?? invented(text, path, context);
    if (finding !== undefined) context.report(finding);
  }
}

/** The placeholder that is replaced at a path, if any is. */
export function placeholderAt(path: Path): string | undefined {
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
    return { rule, path, message, repair: setTo(path, value, `Change to ${quote(replaced)}`) };
  }
  // Anything else in braces may be meant for the application's own templates.
  if (found !== placeholders.tweak && found !== placeholders.overrider) return undefined;
  const advice = isPatchPath(path)
    ? 'Patch the map above it, with this key in the value.'
    : 'Set this field with such a patch.';
  const message = `${quote(found)} stays as it is: the pool's name is filled in only in the "value" of a tweak's or an overrider's patch. ${advice}`;
  return { rule, path, message };
}

function unreplacedPoolValue(text: string, path: Path): Finding | undefined {
  const rule = 'unreplaced-placeholder';
  const isInTweak = placeholderAt(path) === placeholders.tweak;
  for (const [found, source = '', key = ''] of text.matchAll(valueLookalike)) {
    const meant = placeholderFor({ source: source.toLowerCase() as ValueSource, key });
    if (isInTweak && found === meant) continue;
    const message = isInTweak
      ? `${quote(found)} stays as it is. Write ${quote(meant)}, which the embedded controller fills in.`
      : `${quote(found)} stays as it is: only the embedded controller fills in ${quote(meant)}, and only in the "value" of a tweak's patch. Set this field with such a patch.`;
    return { rule, path, message };
  }
  return undefined;
}

/** A name in braces that is meant to differ from pool to pool, and not for the application. */
function invented(text: string, path: Path, context: Context): Finding | undefined {
  if (templateSyntax.test(text)) return undefined;
  const replaced = placeholderAt(path);
  const found = [...text.matchAll(bareName)].find(([written, name = '']) => {
    if (written.match(lookalike) ?? written.match(valueLookalike)) return false;
    const isOfPool = /^(node[-_]?)?pool[-_.:]?label|^nodepool\b/i.test(name);
    // With spaces it may be Jinja's, which Ansible fills in before the file is applied.
    const isTight = written === `{{${name}}}`;
    return isOfPool || (isTight && (replaced !== undefined || poolLabels(context).has(name)));
  });
  if (found === undefined) return undefined;
  const only = replaced ?? (path[0] === 'entries' ? placeholders.overrider : placeholders.tweak);
  const hasPoolValues = context.target.openyurt === 'embedded' && only === placeholders.tweak;
  const ours = hasPoolValues ? ' For a label of the pool, write "{{nodepool-label:KEY}}".' : '';
  const message = `Nothing fills in ${quote(found[0])}, so the pods get it as it is. Only ${quote(only)} is replaced, in the value of a patch. Use that, or give each pool its value in a patch of its own.${ours}`;
  return { rule: 'unreplaced-placeholder', path, message };
}
