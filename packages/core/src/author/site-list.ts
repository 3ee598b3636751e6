// Reads a list of sites as a spreadsheet saves it.
import { CsvError, parse } from 'csv-parse/sync';
import { isLabelValue, isQualifiedName, qualifiedNameFault } from '../kubernetes/index.js';
import { count, groupBy, quote, quoteSome, UserError } from '../model/index.js';
import { nameFault } from './for-target.js';
import type { Site } from './node-pools.js';

export interface SiteList {
  readonly sites: readonly Site[];
  /** Sentences that say how the columns were taken. */
  readonly notes: readonly string[];
  /** If there are any, `sites` must not be used. */
  readonly faults: readonly Fault[];
}

interface Fault {
  readonly line: number;
  readonly message: string;
}

interface Row {
  /** Where it starts. */
  readonly line: number;
  readonly cells: readonly string[];
}

interface Column {
  readonly index: number;
  readonly title: string;
  readonly key: string;
}

const delimiters = [',', ';', '\t', '|'];
/** A title, or Excel's `sep=;`, may stand above the header. */
const mostRowsAbove = 10;

/** `type` is for the sites whose row does not say. Throws `UserError` if there is no header. */
export function readSiteList(text: string, type: Site['type'] = 'Edge'): SiteList {
  const table = tableOf(text.replaceAll(/\r\n?/g, '\n'));
  if ('message' in table) return { sites: [], notes: [], faults: [table] };
  const { header, rows } = table;
  const nameAt = header.cells.findIndex(isNameTitle);
  const titled = header.cells.flatMap((title, index) =>
    title === '' ? [] : { index, title, key: index === nameAt ? 'name' : keyFor(title) },
  );
  const columns = titled.filter(({ index }) => index !== nameAt);
  const valuesIn = ({ index }: Column): string[] => rows.map(({ cells }) => cells[index] ?? '');
  const wordy = new Set(columns.filter((column) => !valuesIn(column).every(isLabelValue)));
  const ofType = columns.find(
    (column) => /^type$/i.test(column.key) && valuesIn(column).every(isTypeOrBlank),
  );

  const sites = rows.map(({ cells }): Site => {
    const entriesOf = (some: Iterable<Column>): [string, string][] =>
      [...some].flatMap(({ index, key }) => (cells[index] ? [[key, cells[index]]] : []));
    const own = ofType && cells[ofType.index]?.toLowerCase();
    return {
      name: cells[nameAt] ?? '',
      type: (own ? own === 'cloud' : type === 'Cloud') ? 'Cloud' : 'Edge',
      labels: Object.fromEntries(entriesOf(columns).filter(([, value]) => isLabelValue(value))),
      annotations: Object.fromEntries(entriesOf(wordy)),
    };
  });
  const notes = [
    ...columns
      .filter(({ title, key }) => title !== key)
      .map(({ title, key }) => `The column ${quote(title)} has the key ${quote(key)}.`),
    ...[...wordy].map((column) => {
      const example = valuesIn(column).find((value) => !isLabelValue(value)) ?? '';
      return `${quote(column.key)} is an annotation, because a label cannot hold ${quote(example)}. Where the value fits, it is a label too.`;
    }),
    ...(ofType ? [`The column ${quote(ofType.title)} also sets spec.type.`] : []),
  ];
  return { sites, notes, faults: [...headerFaults(header, titled), ...rowFaults(table, nameAt)] };
}

interface Table {
  readonly header: Row;
  readonly rows: readonly Row[];
}

/** The delimiter is the one that gives the earliest, and then the widest, header with `name`. */
function tableOf(text: string): Table | Fault {
  const opening = text.split('\n', 1000).filter((line) => /[^\s,;|"]/.test(line));
  const [best] = opening
    .slice(0, mostRowsAbove)
    .flatMap((line, place) =>
      delimiters.map((delimiter) => ({ place, delimiter, cells: cellsOf(line, delimiter) })),
    )
    .filter(({ cells }) => cells.some(isNameTitle))
    .sort((a, b) => a.place - b.place || b.cells.length - a.cells.length);
  if (best === undefined) {
    const first = opening[0] === undefined ? 'It is empty' : `It starts with ${quote(opening[0])}`;
    throw new UserError(
      `No column is called "name". ${first}. Give it a header row, with "name" above the names of the pools.`,
    );
  }
  const rows = rowsOf(text, best.delimiter);
  if ('message' in rows) return rows;
  const filled = rows.filter(({ cells }) => cells.some((cell) => cell !== ''));
  const start = filled.findIndex(({ cells }) => cells.some(isNameTitle));
  const [header, ...body] = filled.slice(Math.max(start, 0));
  if (header && body.length > 0) return { header, rows: body };
  return { line: header?.line ?? 1, message: 'No row follows the header. Add one for each site.' };
}

/** Of one line, on which a title that is wrapped over two may leave a quote open. */
function cellsOf(line: string, delimiter: string): readonly string[] {
  const readings = [line, `${line}"`].map((one) => rowsOf(one, delimiter));
  return readings.find((rows) => Array.isArray(rows))?.[0]?.cells ?? [];
}

function rowsOf(text: string, delimiter: string): Row[] | Fault {
  const rows: Row[] = [];
  let line = 1;
  try {
    parse(text, {
      delimiter,
      bom: true,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      on_record(cells, { lines }) {
        rows.push({ line, cells: cells.map(cleaned) });
        line = lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const message =
      'A quote in this row is not closed, or text follows it. Put the whole value in quotes, and write a quote inside it twice.';
    return { line, message };
  }
  return rows;
}

/** `="0042"` is how a spreadsheet is made to keep leading zeros. */
function cleaned(cell: string): string {
  return cell
    .replace(/^="(.*)"$/s, '$1')
    .replaceAll('\u200b', '')
    .trim()
    .normalize();
}

function isNameTitle(title: string): boolean {
  return title.toLowerCase() === 'name';
}

function isTypeOrBlank(value: string): boolean {
  return /^(edge|cloud|)$/i.test(value);
}

/** A title that is a valid key stays as it is, and `Store N°` becomes `store-n`. */
function keyFor(title: string): string {
  if (isQualifiedName(title)) return title;
  const plain = title.normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase();
  return (
    plain
      .split(/[^a-z0-9]+/)
      .filter(Boolean)
      .join('-') || title
  );
}

function headerFaults({ line }: Row, columns: readonly Column[]): Fault[] {
  const invalid = columns
    .filter(({ key }) => !isQualifiedName(key))
    .map(
      ({ title, key }) =>
        `The title ${quote(title)} is the key of a label, and ${qualifiedNameFault(key)}`,
    );
  const repeated = [...groupBy(columns, ({ key }) => [isNameTitle(key) ? 'name' : key])]
    .filter(([, alike]) => alike.length > 1)
    .map(
      ([key, alike]) =>
        `${count(alike.length, 'column')} have the key ${quote(key)}. Rename all but one.`,
    );
  return [...invalid, ...repeated].map((message) => ({ line, message }));
}

function rowFaults({ header, rows }: Table, nameAt: number): Fault[] {
  const firstLines = new Map<string, number>();
  const faultOf = ({ line, cells }: Row): string | undefined => {
    const name = cells[nameAt] ?? '';
    const untitled = cells.filter((cell, index) => cell !== '' && !header.cells[index]);
    const earlier = firstLines.get(name);
    firstLines.set(name, earlier ?? line);
    if (untitled.length > 0) {
      return `${quoteSome(untitled)} stands in a column with no title. Give the column one or, if a value holds the delimiter, put that value in quotes.`;
    }
    if (name === '') return 'This row has no name. Fill it in, or delete the row.';
    if (cells.every((cell, index) => cell === header.cells[index])) {
      return 'This row repeats the header. Delete it.';
    }
    if (earlier !== undefined) {
      return `The name ${quote(name)} is also on line ${earlier}. Give each site its own.`;
    }
    return nameFault(name);
  };
  return rows.flatMap((row) => {
    const message = faultOf(row);
    return message === undefined ? [] : { line: row.line, message };
  });
}
