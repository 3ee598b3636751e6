// Turns the outcomes of builds into one list of findings, each in a file that the author can edit.
import { diagnoseInput, type DiagnoseOptions } from '@yurt-toolkit/core/engine';
import { deepEqual, type Diagnostic, quoteSome } from '@yurt-toolkit/core/model';
import { type Outcome, settingsWithin } from './overlay.js';
import { located, withCause } from './failure.js';
import { unjudgedIn } from './unjudged.js';

interface Shared {
  diagnostic: Diagnostic;
  readonly overlays: Set<string>;
}

/** The findings in all files of one overlay. `options` has the scope of its build. */
export function diagnoseOutcome(outcome: Outcome, options: DiagnoseOptions): Diagnostic[] {
  const { overlay, build, failure } = outcome;
  const { node, settings } = overlay;
  const input = diagnoseInput(node, settingsWithin(overlay), {
    isBuilt: build !== undefined,
    hasReplacements: node.hasReplacements,
  });
  const unjudged = unjudgedIn(outcome).flatMap((finding) => located(finding, settings));
  if (build !== undefined)
    return [...input.with(build.diagnose(options, input.garbled)), ...unjudged];
  const found = input.with([]);
  if (input.garbled.size > 0) return found;
  return failure === undefined ? [...found, ...unjudged] : withCause(found, overlay, failure);
}

/** By file, in order. A fault that several overlays share is one finding, which names them all. */
export function mergeFindings(
  results: Iterable<readonly [Outcome, readonly Diagnostic[]]>,
): Map<string, Diagnostic[]> {
  const shared = new Map<string, Shared>();
  for (const [{ overlay, build, failure }, diagnostics] of results) {
    for (const [key, diagnostic] of keyed(diagnostics)) {
      const known = shared.get(key) ?? { diagnostic, overlays: new Set() };
      shared.set(key, known);
      known.diagnostic = combine(known.diagnostic, diagnostic);
      if (build ?? failure) known.overlays.add(overlay.name);
    }
  }
  const byFile = new Map<string, Diagnostic[]>();
  const inOrder = [...shared.values()]
    .map(named)
    .sort((left, right) => left.line - right.line || left.column - right.column);
  for (const diagnostic of inOrder) {
    const own = byFile.get(diagnostic.file) ?? [];
    byFile.set(diagnostic.file, own);
    own.push(diagnostic);
  }
  return byFile;
}

/** The words may differ between overlays, as names do, so findings are matched by their place. */
function keyed(diagnostics: readonly Diagnostic[]): Map<string, Diagnostic> {
  const messagesAt = new Map<string, Set<string>>();
  const byKey = new Map<string, Diagnostic>();
  for (const diagnostic of diagnostics) {
    const { file, line, column, rule, message } = diagnostic;
    const place = `${file}:${line}:${column} ${rule}`;
    const messages = messagesAt.get(place) ?? new Set();
    if (messages.has(message)) continue;
    messagesAt.set(place, messages.add(message));
    byKey.set(`${place} ${messages.size}`, diagnostic);
  }
  return byKey;
}

const gravity = { info: 0, warning: 1, error: 2 };

/** The graver counts. A repair must suit both. */
function combine(first: Diagnostic, second: Diagnostic): Diagnostic {
  const graver = gravity[second.severity] > gravity[first.severity] ? second : first;
  return deepEqual(first.fix, second.fix) ? graver : { ...graver, fix: undefined };
}

function named({ diagnostic, overlays }: Shared): Diagnostic {
  if (overlays.size === 0) return diagnostic;
  const names = [...overlays];
  const where = `Found in the ${names.length > 1 ? 'builds' : 'build'} of ${quoteSome(names)}.`;
  return { ...diagnostic, message: `${diagnostic.message} ${where}`, overlays: names };
}
