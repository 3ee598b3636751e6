import { count, type Diagnostic, groupBy, type Location, quote } from '@yurt-toolkit/core/model';
import { LineChange } from '../manifest/line-change.js';

/** A file that 200 sets share gets no more marks than this for a rule, and a mark no more links. */
const [mostMarks, mostLinks] = [3, 20];

/** A finding, and a place in another file that has a part in it. */
interface Cause {
  readonly finding: Diagnostic;
  readonly place: Location;
  /** The text that `place` counts in, if it can be typed in. */
  readonly text: string | undefined;
}

/** Marks each place that a finding names in another file. */
export class SecondCauses {
  /** By what was checked: a plain file, or the key of an overlay. */
  private readonly byCheck = new Map<string, readonly Cause[]>();
  private byFile = new Map<string, Cause[]>();

  constructor(private readonly nameOf: (file: string) => string) {}

  record(
    check: string,
    findings: readonly Diagnostic[],
    textOf: (file: string) => string | undefined,
  ): void {
    const causes = findings.flatMap((finding) =>
      (finding.related ?? [])
        .filter(({ file }) => file !== finding.file)
        .map((place) => ({ finding, place, text: textOf(place.file) })),
    );
    if (causes.length > 0) this.byCheck.set(check, causes);
    else this.byCheck.delete(check);
  }

  /** Makes the records count, and gives the files whose marks may have changed. */
  settle(isCurrent: (check: string, file: string) => boolean): Set<string> {
    const before = this.byFile;
    const causes = [...this.byCheck].flatMap(([check, own]) =>
      own.filter(({ finding }) => isCurrent(check, finding.file)),
    );
    this.byFile = groupBy(causes, ({ place }) => [place.file]);
    return new Set([...before.keys(), ...this.byFile.keys()]);
  }

  /** A mark moves with its line while `text` is edited, and goes if that line changes. */
  marksIn(file: string, text: string | undefined): Diagnostic[] {
    const byRule = groupBy(this.byFile.get(file) ?? [], ({ finding }) => [
      `${finding.severity} ${finding.rule}`,
    ]);
    return [...byRule.values()].flatMap((causes) => {
      const byPlace = [...groupBy(causes, ({ place }) => [placeKey(place)]).values()];
      const groups = [...byPlace.slice(0, mostMarks - 1), byPlace.slice(mostMarks - 1).flat()];
      return groups.flatMap((group) => this.markOf(group, text));
    });
  }

  private markOf(causes: readonly Cause[], text: string | undefined): Diagnostic[] {
    const [first] = causes;
    if (first === undefined) return [];
    // Several overlays may have found the same.
    const findings = new Map(causes.map(({ finding }) => [placeKey(finding), finding]));
    const more = findings.size > 1 ? ` and ${count(findings.size - 1, 'other place')}` : '';
    const mark = {
      ...first.finding,
      ...first.place,
      message: `Affects ${quote(this.nameOf(first.finding.file))}${more}: ${first.finding.message}`,
      related: [...findings.values()]
        .slice(0, mostLinks)
        .map((finding) => ({ ...finding, message: 'The other cause.' })),
    };
    return first.text && text ? new LineChange(first.text, text).carry(mark) : [mark];
  }
}

function placeKey({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}
