import { ignoredRules } from '../locate/index.js';
import {
  type Diagnostic,
  type Finding,
  formatPath,
  mapPaths,
  type Path,
  type Related,
  type RelatedLocation,
  type Severity,
  type SourceDocument,
  type TextFinding,
} from '../model/index.js';
import { isAboutVariable } from '../variables/index.js';
import {
  type DocumentAnalysis,
  type PlacedObject,
  withMendedIndentation,
} from './analyse-document.js';
import type { Definitions } from './definitions.js';
import { helmSourceOf } from './helm-source.js';
import { rulesIgnoredBy } from './ignore-annotation.js';
import { Locator } from './locator.js';
import { findingsOf, severityOf, type Surroundings } from './run-rules.js';

export interface DiagnoseOptions extends Surroundings {
  /** Given, an object that was defined before is reported. */
  readonly definitions?: Definitions;
  /** Leaves out findings of severity `info`, which saves locating them. */
  readonly omitInfo?: boolean;
}

export interface ObjectFinding {
  readonly object: PlacedObject;
  readonly finding: Finding;
  readonly elsewhere?: RelatedLocation;
}

/** A finding at its span in the text as written, with its related places resolved. */
interface Located extends Omit<TextFinding, 'related'> {
  readonly related?: readonly RelatedLocation[] | undefined;
}

/** Runs the rules on a document, and gives all its findings their positions, in order. */
export function diagnose(analysis: DocumentAnalysis, options: DiagnoseOptions): Diagnostic[] {
  const { document, settings, reindented, textFindings } = analysis;
  const shownAs = (finding: Finding | Located): Severity | undefined => {
    const severity = severityOf(finding, settings);
    return severity === 'off' || (severity === 'info' && options.omitInfo) ? undefined : severity;
  };
  const findings = objectFindings(analysis, options).filter(({ finding }) => shownAs(finding));
  if (findings.length + textFindings.length === 0 && reindented === undefined) return [];

  // A stray dash can leave every field in order, and show only in what the rules find.
  if (
    !analysis.indentationChecked &&
    findings.some(({ finding }) => shownAs(finding) === 'error')
  ) {
    const mended = withMendedIndentation(analysis);
    if (mended.reindented) return diagnose(mended, options);
  }

  const placer = new Placer(analysis);
  const located = [
    ...(reindented?.findings ?? []).map((finding) => placer.placeIndentation(finding)),
    ...textFindings.map((finding) => placer.placeText(finding)),
    ...findings.map((finding) => placer.placeFinding(finding)),
  ].sort((left, right) => left.span.start - right.span.start);

  const isIgnored = ignoredRules(document.text);
  const diagnostics = new Map<string, Diagnostic>();
  for (const finding of located) {
    const severity = shownAs(finding);
    if (severity === undefined || isIgnored(finding.rule, finding.span)) continue;
    if (ignoresTextFinding(analysis, finding.rule)) continue;
    // A value that is reached through several aliases is still one mistake.
    const key = `${finding.span.start} ${finding.rule} ${finding.message}`;
    if (!diagnostics.has(key)) diagnostics.set(key, placer.diagnostic(finding, severity));
  }
  return [...diagnostics.values()];
}

export function objectFindings(
  analysis: DocumentAnalysis,
  options: DiagnoseOptions,
): ObjectFinding[] {
  const found: ObjectFinding[] = [];
  for (const object of analysis.objects) {
    for (const finding of findingsOf(object, analysis.settings, options)) {
      if (!rulesIgnoredBy(object.value).includes(finding.rule)) found.push({ object, finding });
    }
    const repeat = options.definitions?.record(object);
    if (repeat && !isSilenced(repeat.finding, object)) {
      const elsewhere = { ...repeat.first, message: 'It is first defined here.' };
      found.push({ object, finding: repeat.finding, elsewhere });
    }
  }
  return found;
}

function isSilenced(finding: Finding, { value, variables }: PlacedObject): boolean {
  if (variables && isAboutVariable(finding, value)) return true;
  return rulesIgnoredBy(value).includes(finding.rule);
}

/** Faults of the text are the whole document's, so each of its objects must ignore them. */
function ignoresTextFinding({ objects }: DocumentAnalysis, rule: string): boolean {
  return objects.length > 0 && objects.every(({ value }) => rulesIgnoredBy(value).includes(rule));
}

/** Turns one document's findings of each sort into diagnostics. */
class Placer {
  private readonly own: Locator;
  private readonly source: string | undefined;
  private readonly others = new Map<SourceDocument, Locator>();

  constructor({ document, reindented }: DocumentAnalysis) {
    this.own = new Locator(document, reindented);
    this.source = helmSourceOf(document);
  }

  placeIndentation(finding: TextFinding): Located {
    const related = finding.related?.map(({ message, span }) => ({
      ...this.own.location(span),
      message,
    }));
    return { ...finding, related };
  }

  placeText(finding: TextFinding): Located {
    return this.placeIndentation({
      ...finding,
      span: this.own.writtenSpan(finding.span),
      fix: finding.fix && this.own.writtenFix(finding.fix),
      related: finding.related?.map((other) => ({
        ...other,
        span: this.own.writtenSpan(other.span),
      })),
    });
  }

  placeFinding({ object, finding, elsewhere }: ObjectFinding): Located {
    const inDocument = (path: Path): Path => [...object.place.path, ...path];
    const { rule, message, severity, path, anchor, repair, related } = mapPaths(
      finding,
      inDocument,
    );
    return {
      rule,
      message,
      severity,
      path: finding.path,
      span: this.own.spanOf(path, anchor),
      fix: repair && this.own.fixFor(repair),
      related: elsewhere ? [elsewhere] : related?.map((other) => this.placeRelated(other)),
    };
  }

  diagnostic(finding: Located, severity: Severity): Diagnostic {
    const { span, rule, path, message, fix, related } = finding;
    const { source } = this;
    return {
      ...this.own.location(span),
      severity,
      rule,
      path: formatPath(path),
      message: source === undefined ? message : `In ${source}: ${message}`,
      ...(source !== undefined && { source }),
      ...(fix && { fix: this.own.fixInFile(fix) }),
      ...(related && related.length > 0 && { related }),
    };
  }

  private placeRelated({ message, path, place }: Related): RelatedLocation {
    const locator = place ? this.locatorFor(place.document) : this.own;
    return { ...locator.location(locator.spanOf([...(place?.path ?? []), ...path])), message };
  }

  private locatorFor(document: SourceDocument): Locator {
    const locator = this.others.get(document) ?? new Locator(document);
    this.others.set(document, locator);
    return locator;
  }
}
