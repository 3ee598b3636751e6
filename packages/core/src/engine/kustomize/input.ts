// What can be said of a kustomization's files without building it.
import { createScope } from '../../kinds/index.js';
import {
  type Diagnostic,
  LimitError,
  type Settings,
  type SourceDocument,
} from '../../model/index.js';
import { analyseDocument } from '../analyse-document.js';
import { diagnose } from '../diagnose.js';
import { diagnoseFragment, isRuleOfForm } from './fragment.js';
import { historiesOf } from './history.js';
import type { Kustomization } from './model.js';

export interface InputOptions {
  readonly isBuilt: boolean;
  /** Whether the resources are deployed as they are written, and so are whole. */
  readonly isPlain?: boolean | undefined;
  /** Whether any value may be a placeholder, for a replacement or a transformer to fill. */
  readonly hasReplacements: boolean;
}

export interface InputFindings {
  /** The documents whose syntax or indentation is at fault. */
  readonly garbled: ReadonlySet<SourceDocument>;
  /** These findings together with those of the build. */
  with(built: readonly Diagnostic[]): Diagnostic[];
}

/** Faults of the text that show only in a whole resource. */
const slips = new Set(['wrong-indentation', 'missing-dash', 'extra-dash', 'not-an-object']);

export function diagnoseInput(
  kustomization: Kustomization,
  settings: Settings,
  { isBuilt, isPlain, hasReplacements }: InputOptions,
): InputFindings {
  const certain: Diagnostic[] = [];
  /** Faults of a base that an overlay may cure. Their words are closer to the text than a build's. */
  const possible: Diagnostic[] = [];
  const garbled = new Set<SourceDocument>();
  const whole = isBuilt || hasReplacements ? new Set() : unpatchedIn(kustomization);
  for (const [document, isResource] of documentsIn(kustomization, new Map())) {
    const found = withinLimits(() => diagnoseFragment(document, settings));
    if (isPlain && isResource && found.length === 0) {
      found.push(...diagnoseAlone([document], settings).filter(({ rule }) => slips.has(rule)));
    }
    if (found.some(({ rule, severity }) => severity === 'error' && !isRuleOfForm(rule))) {
      garbled.add(document);
    }
    if (whole.has(document)) {
      certain.push(...diagnoseAlone([document], settings));
      continue;
    }
    for (const diagnostic of found) {
      const mayBeCured = isBuilt ? isRuleOfForm(diagnostic.rule) : diagnostic.rule === 'wrong-type';
      (isResource && mayBeCured && !garbled.has(document) ? possible : certain).push(diagnostic);
    }
  }
  return { garbled, with: (built) => together(certain, possible, built) };
}

/** Checks each document whole, though not against any other. */
export function diagnoseAlone(
  documents: readonly SourceDocument[],
  settings: Settings,
): Diagnostic[] {
  const scope = createScope([]);
  return documents.flatMap((document) =>
    withinLimits(() => diagnose(analyseDocument(document, settings), { scope })),
  );
}

function together(
  certain: readonly Diagnostic[],
  possible: readonly Diagnostic[],
  built: readonly Diagnostic[],
): Diagnostic[] {
  const keyOf = ({ file, line, column, rule }: Diagnostic): string =>
    `${file}:${line}:${column} ${isRuleOfForm(rule) ? 'form' : rule}`;
  const known = new Set(certain.map(keyOf));
  const asWritten = new Map(possible.map((diagnostic) => [keyOf(diagnostic), diagnostic]));
  const fresh = built.filter((diagnostic) => !known.has(keyOf(diagnostic)));
  return [...certain, ...fresh.map((diagnostic) => asWritten.get(keyOf(diagnostic)) ?? diagnostic)];
}

/** Each with whether it holds resources, as opposed to patches or a kustomization. */
function documentsIn(
  { place, resources, components, patches }: Kustomization,
  found: Map<SourceDocument, boolean>,
): Map<SourceDocument, boolean> {
  if (found.has(place.document)) return found;
  found.set(place.document, false);
  for (const part of [...resources, ...components]) {
    if ('fields' in part) documentsIn(part, found);
    else found.set(part.document, true);
  }
  for (const { document, shownAt } of patches.flatMap(({ documents }) => documents)) {
    if (shownAt === undefined) found.set(document, false);
  }
  return found;
}

/** The documents whose objects no patch touches. A component's may yet be patched by its user. */
function unpatchedIn(kustomization: Kustomization): Set<SourceDocument> {
  if (kustomization.fields.kind === 'Component') return new Set();
  const histories = historiesOf(kustomization);
  const documentsOf = (some: typeof histories): SourceDocument[] =>
    some.flatMap(({ layers }) => layers[0]?.written.document ?? []);
  const patched = new Set(documentsOf(histories.filter(({ layers }) => layers.length > 1)));
  return new Set(documentsOf(histories).filter((document) => !patched.has(document)));
}

/** A document past a limit is refused where its file is counted. */
function withinLimits(check: () => Diagnostic[]): Diagnostic[] {
  try {
    return check();
  } catch (error) {
    if (error instanceof LimitError) return [];
    throw error;
  }
}
