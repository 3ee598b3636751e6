import { diagnoseAlone, diagnoseFragment } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import { type Diagnostic, groupBy, type SourceDocument } from '@yurt-toolkit/core/model';
import {
  diagnoseOutcome,
  mergeFindings,
  type Outcome,
  type Overlay,
  settingsWithin,
} from '@yurt-toolkit/workspace';
import { LineChange } from '../manifest/line-change.js';
import type { Manifest } from '../manifest/manifest.js';
import { ScopedResult } from '../manifest/scoped-result.js';
import type { Builds } from './builds.js';

export interface ShownFinding extends Diagnostic {
  /** Set on the copy of a finding in another file of its build that has a part in it. */
  readonly isSecondCause?: boolean;
}

type ByFile = ReadonlyMap<string, readonly ShownFinding[]>;

/** The file that findings are asked for. */
export interface DeployedFile {
  readonly file: string;
  readonly overlays: readonly Overlay[];
  /** Absent if the file is not open, and so is as the builds have read it. */
  readonly manifest?: Manifest | undefined;
  readonly scopeIn: (overlay: Overlay) => Scope;
}

/** The findings of the files that are checked through overlays, also while builds are under way. */
export class OverlayFindings {
  private readonly byOutcome = new WeakMap<Outcome, ScopedResult<ByFile>>();
  private readonly byScope = new WeakMap<Scope, { outcome: Outcome; found: ByFile }>();
  /** What builds last said of each file, and of which text. */
  private readonly latest = new Map<string, { text: string; found: readonly ShownFinding[] }>();

  constructor(private readonly builds: Builds) {}

  /** Does the work of `of` one overlay at a time, so that the caller can stop in between. */
  *prepare(deployed: DeployedFile): Generator<void> {
    for (const overlay of this.builtFor(deployed)) {
      this.inOverlay(overlay, deployed);
      yield;
    }
  }

  /** An earlier finding stays while its line is unchanged, until one of its overlays is built. */
  of(deployed: DeployedFile): ShownFinding[] {
    const { file, manifest, overlays } = deployed;
    const text = manifest?.text ?? overlays[0]?.files.textOf(file) ?? '';
    const built = this.builtFor(deployed);
    const latest = this.latest.get(file) ?? { text, found: [] };
    const change = new LineChange(latest.text, text);
    const earlier = latest.found.flatMap((finding) => carriedOver(finding, change));
    if (built.length === 0) {
      if (!this.latest.has(file)) this.latest.set(file, latest);
      return withOthers(manifest ? withoutBuild(manifest, overlays, change) : [], earlier);
    }

    const results = built.map((overlay) => {
      const found = this.inOverlay(overlay, deployed).get(file) ?? [];
      return [this.builds.outcomeOf(overlay), found] as const;
    });
    const done = new Set(built);
    const awaited = new Set(overlays.flatMap((one) => (done.has(one) ? [] : one.name)));
    const found = withOthers(
      mergeFindings(results).get(file) ?? [],
      earlier.filter((finding) => finding.overlays?.every((name) => awaited.has(name))),
    );
    this.latest.set(file, { text, found });
    return found;
  }

  /** The overlays whose outcome is for the text as it is now. */
  private builtFor({ file, overlays, manifest }: DeployedFile): Overlay[] {
    const { builds } = this;
    return overlays.filter(
      (overlay) =>
        !builds.isUnfinished(overlay) &&
        (!manifest || builds.outcomeOf(overlay).overlay.files.textOf(file) === manifest.text),
    );
  }

  private inOverlay(overlay: Overlay, { scopeIn }: DeployedFile): ByFile {
    const [outcome, scope] = [this.builds.outcomeOf(overlay), scopeIn(overlay)];
    const known = this.byScope.get(scope);
    if (known?.outcome === outcome) return known.found;
    const { uses } = outcome.overlay.node;
    const kept = this.byOutcome.get(outcome) ?? new ScopedResult<ByFile>();
    const found = kept.get(scope, (recorded) => {
      const own = diagnoseOutcome(outcome, { scope: recorded });
      const copies = own.flatMap(secondCauses).filter(({ file }) => uses.has(file));
      return groupBy([...own, ...copies], ({ file }) => [file]);
    });
    // A related place in a file outside the build moves on its own.
    const related = [...found.values()].flat().flatMap((finding) => finding.related ?? []);
    if (related.some(({ file }) => !uses.has(file))) kept.forget();
    this.byOutcome.set(outcome, kept);
    this.byScope.set(scope, { outcome, found });
    return found;
  }
}

function secondCauses({ related = [], ...finding }: Diagnostic): ShownFinding[] {
  const first = { ...finding, message: 'The other cause.' };
  return related
    .filter(({ file }) => file !== finding.file)
    .map((place) => ({
      ...finding,
      ...place,
      message: finding.message,
      fix: undefined,
      related: [first],
      isSecondCause: true,
    }));
}

/** Its repair is left behind, since that may be for any part of the earlier text. */
function carriedOver(finding: ShownFinding, change: LineChange): ShownFinding[] {
  const [line, endLine] = [change.lineAfter(finding.line), change.lineAfter(finding.endLine)];
  return line && endLine ? [{ ...finding, line, endLine, fix: undefined }] : [];
}

function withOthers(found: readonly ShownFinding[], others: ShownFinding[]): ShownFinding[] {
  const keyOf = ({ line, column, rule }: Diagnostic): string => `${line}:${column} ${rule}`;
  const known = new Set(found.map(keyOf));
  return [...found, ...others.filter((finding) => !known.has(keyOf(finding)))];
}

/**
 * What the text alone says of an edit. A base may leave any value to its overlays, so its rules
 * count only on the lines that are new.
 */
function withoutBuild(
  { file, documents }: Manifest,
  overlays: readonly Overlay[],
  change: LineChange,
): Diagnostic[] {
  const [overlay] = overlays;
  if (overlay === undefined) return [];
  const settings = settingsWithin(overlay);
  const isWhole = overlays.every(
    ({ node }) => node.uses.get(file) === 'resource' && !node.hasReplacements,
  );
  const isEdited = ({ line, text }: SourceDocument): boolean =>
    line <= change.after.length - change.tail + 1 && line + text.split('\n').length > change.head;
  const edited = documents.flatMap(({ source, analysis }) =>
    analysis && isEdited(source) ? source : [],
  );
  const ofRules = isWhole ? diagnoseAlone(edited, settings) : [];
  const ofForm = edited
    .flatMap((document) => diagnoseFragment(document, settings))
    .filter(({ rule }) => !isWhole || rule !== 'wrong-type');
  return withOthers(
    ofForm,
    ofRules.filter(({ line }) => change.isNew(line)),
  );
}
