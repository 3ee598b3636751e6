import {
  type Diagnostic,
  type Finding,
  formatPath,
  mapPaths,
  type Path,
  type Related,
  type RelatedLocation,
  type Severity,
  type TextFinding,
} from '../model/index.js';
import type { DocumentAnalysis, PlacedObject } from './analyse-document.js';
import { helmSourceOf } from './helm-source.js';
import { locationOf, Locator } from './locator.js';

export interface ObjectFinding {
  readonly object: PlacedObject;
  readonly finding: Finding;
  readonly elsewhere?: RelatedLocation;
}

/** A finding at its span in the text as written, with its related places resolved. */
export interface Located extends Omit<TextFinding, 'related'> {
  readonly related?: readonly RelatedLocation[] | undefined;
}

/** Turns one document's findings of each sort into diagnostics. */
export class Placer {
  private readonly own: Locator;
  private readonly source: string | undefined;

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
    const { span, rule, path, related } = finding;
    const { message, fix } = this.own.offer(finding.message, finding.fix);
    const { source } = this;
    return {
      ...this.own.location(span),
      severity,
      rule,
      path: formatPath(path),
      message: source === undefined ? message : `In ${source}: ${message}`,
      ...(source !== undefined && { source }),
      ...(fix && { fix }),
      ...(related && related.length > 0 && { related }),
    };
  }

  private placeRelated({ message, path, place }: Related): RelatedLocation {
    const { own } = this;
    return { ...(place ? locationOf(place, path) : own.location(own.spanOf(path))), message };
  }
}
