import assert from 'node:assert/strict';
import { analyseFile, scopeEntries } from '@yurt-toolkit/core/engine';
import { createScope } from '@yurt-toolkit/core/kinds';
import { type Change, formatPath, type Path, startsWith } from '@yurt-toolkit/core/model';
import { applyEdits } from '@yurt-toolkit/core/yaml';
import fc from 'fast-check';
import { defaultSettings } from '../../../packages/core/src/model/index.js';
import { settingsFrom } from '../../../packages/workspace/src/library/input.js';
import { findingsOf } from '../../../packages/core/src/engine/run-rules.js';
import { type Diagnostic, fix } from '../../../packages/workspace/src/library/index.js';
import { mistypedDocuments } from '../../../packages/core/src/yaml/testing/documents.js';
import { rightSamples, type Sample, valuesIn, wrongSamples } from '../corpus.js';
import type { FuzzTarget } from '../fuzzer.js';
import { slips, styles } from '../typing.js';
import { errorsIn, findingsIn } from '../validation.js';
import { differences } from '../values.js';

interface Mistyped extends Sample {
  /** With several mistakes, the repair of one may rightly uncover another. */
  hasOneMistake: boolean;
}

function targetsOf(change: Change): Path[] {
  const parent = change.path.slice(0, -1);
  if (change.action === 'rename') return [change.path, [...parent, change.key]];
  return [
    typeof change.path.at(-1) === 'number' && change.action === 'remove' ? parent : change.path,
  ];
}

/** The paths that a diagnostic's repair means to change, each starting with its document's index. */
function declaredTargets({ text, options }: Sample, diagnostic: Diagnostic): Path[] | undefined {
  const settings = { ...defaultSettings, ...settingsFrom(options) };
  const { documents } = analyseFile('input', text, settings);
  const index = documents.findLastIndex(({ document }) => document.line <= diagnostic.line);
  const { objects, readable } = documents[index]!;
  if (!readable) return undefined;
  const scope = createScope(documents.flatMap(scopeEntries));
  return objects.flatMap((object) =>
    findingsOf(object, settings, { scope })
      .filter(({ rule, path }) => rule === diagnostic.rule && formatPath(path) === diagnostic.path)
      .flatMap(({ repair }) => repair?.changes.flatMap(targetsOf) ?? [])
      .map((path) => [index, ...object.place.path, ...path]),
  );
}

const movesLines = ({ rule }: Diagnostic) => /^wrong-indentation$|-dash$/.test(rule);
const obscuresValues = (diagnostic: Diagnostic) =>
  movesLines(diagnostic) || ['pasted-character', 'ignored-text'].includes(diagnostic.rule);

function checkRepair(sample: Sample, diagnostic: Diagnostic, all: readonly Diagnostic[]): void {
  const { text } = sample;
  const { title, edits } = diagnostic.fix!;
  const repaired = applyEdits(text, edits);
  assert.notEqual(repaired, text, `"${title}" changes nothing.`);
  if (movesLines(diagnostic)) {
    assert.equal(repaired.replaceAll(/[- ]/g, ''), text.replaceAll(/[- ]/g, ''), title);
  }
  const [before, after] = [valuesIn(text), valuesIn(repaired)];
  const targets = all.some(obscuresValues) ? undefined : declaredTargets(sample, diagnostic);
  if (targets === undefined) {
    // What such a text meant is unknown, but the other documents must stay as they are.
    const changed = new Set(differences(before, after).map(([index]) => index));
    assert.ok(changed.size <= 1, `"${title}" changes several documents.`);
    return;
  }
  for (const path of differences(before, after)) {
    const isInside = targets.some((target) => startsWith(path, target));
    const leadsThere = path.length > 1 && targets.some((target) => startsWith(target, path));
    assert.ok(isInside || leadsThere, `"${title}" changes ${formatPath(path)}.`);
  }
}

/** Past a syntax error or a value of the wrong type, errors are there but not yet seen. */
function isFullyChecked({ text, options }: Sample): boolean {
  return analyseFile('input', text, {
    ...defaultSettings,
    ...settingsFrom(options),
  }).documents.every(
    ({ readable, objects }) => readable && objects.every(({ ours, resource }) => !ours || resource),
  );
}

function check(sample: Mistyped): string {
  const { text, options, hasOneMistake } = sample;
  const before = findingsIn(text, options);
  for (const diagnostic of before) if (diagnostic.fix) checkRepair(sample, diagnostic, before);
  const fixed = fix(text, options);
  if (fixed.repaired.length === 0) return before.length > 0 ? 'with no repair' : 'with no finding';
  assert.equal(fix(fixed.text, options).text, fixed.text, 'A second run repairs more.');

  const errors = errorsIn(fixed.text, options);
  const added = errors.find((error) =>
    before.every(({ rule, severity }) => rule !== error.rule || severity !== 'error'),
  );
  if (added && hasOneMistake && isFullyChecked(sample)) {
    assert.fail(`"${fixed.repaired[0]!.fix!.title}" adds ${added.rule}: ${added.message}`);
  }
  return errors.length > 0 ? 'repaired in part' : 'repaired';
}

function mistyped(samples: Sample[], mistakes: number, maxLength: number): fc.Arbitrary<Mistyped> {
  return fc
    .tuple(
      fc.constantFrom(...samples),
      styles,
      fc.array(slips, { minLength: 1 - mistakes, maxLength }),
    )
    .map(([{ text, options }, style, made]) => ({
      text: made.reduce((typed, slip) => slip(typed), style(text)),
      options,
      // A sample that is right in its form may still hold an error for its target.
      hasOneMistake: Math.max(mistakes, errorsIn(text, options).length) + made.length === 1,
    }));
}

const header = 'apiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\n';

export const repairs: FuzzTarget = async () => ({
  cases: fc.oneof(
    { arbitrary: mistyped(rightSamples, 0, 1), weight: 4 },
    { arbitrary: mistyped(rightSamples, 0, 4), weight: 2 },
    { arbitrary: mistyped(wrongSamples, 1, 2), weight: 2 },
    mistypedDocuments.map((text) => ({ text: header + text, options: {}, hasOneMistake: false })),
  ),
  casesPerSeed: 400,
  check,
});
