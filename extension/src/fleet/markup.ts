// The fleet tables as HTML. All that comes from a file goes through `safe`, which escapes it.
import { count, sanitize } from '@yurt-toolkit/core/model';
import type {
  FleetCell,
  FleetColumn,
  FleetResult,
  FleetRow,
  FleetTable,
} from '@yurt-toolkit/language-server/protocol';

const mostNamesShown = 3;
const longestValue = 60;

const changeWords = {
  create: 'new',
  delete: 'removed',
  restart: 'restarts',
  scale: 'scales',
  update: 'in place',
};

class Html {
  constructor(readonly text: string) {}
}

type Part = Html | string | number | false | undefined | readonly Part[];

function safe(fixed: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(String.raw({ raw: fixed }, ...parts.map(escaped)));
}

function escaped(part: Part): string {
  if (part instanceof Html) return part.text;
  if (typeof part === 'object') return part.map(escaped).join('');
  if (part === false || part === undefined) return '';
  return sanitize(String(part)).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A page's content. A click gives an index into `links`, so the page itself names no file. */
export class FleetMarkup {
  readonly links: FleetCell[] = [];
  readonly text: string;

  /** `isStale` says that the tables are from before the mistake that `notes` tell of. */
  constructor({ tables, notes }: Pick<FleetResult, 'tables' | 'notes'>, isStale = false) {
    const remarks = isStale ? ['Out of date: this is the last table.', ...notes] : notes;
    const banner = remarks.length > 0 && safe`<p class="banner">${remarks.join(' ')}</p>`;
    const sections = tables.map((table) => this.section(table));
    const hasTweaks = this.links.some(({ isTweaked }) => isTweaked);
    const legend =
      hasTweaks &&
      safe`<p class="note">Click a value to go to its line. <span class="value tweaked">Marked</span> values are not the template's.</p>`;
    this.text = safe`<div class="${isStale && 'stale'}">${sections}${legend}</div>${banner}`.text;
  }

  private section(table: FleetTable): Html {
    const { kind, name, overlay, comparison, rows, notes } = table;
    const kept = rows.filter(({ change }) => change !== 'delete');
    const pools = kept.reduce((sum, row) => sum + row.pools.length, 0);
    const groups = pools > 1 && (kept.length > 1 ? ` in ${kept.length} groups` : ', all alike');
    const place = overlay === undefined ? kind : `${kind} in ${overlay}`;
    return safe`<section>
      <h2>${name} <small>${place}</small></h2>
      <p>${count(pools, 'pool')}${groups}.
        ${comparison && safe`Since the last commit: <strong>${comparison}</strong>`}</p>
      ${rows.length > 0 && safe`<div class="scroller">${this.table(table)}</div>`}
      ${notes.map((note) => safe`<p class="note">${note}</p>`)}
    </section>`;
  }

  private table({ name, columns, rows }: FleetTable): Html {
    const hasStages = rows.some(({ stage }) => stage);
    const hasChanges = rows.some(({ change, note }) => change ?? note);
    const notes = [...new Set(rows.flatMap(({ note }) => note ?? []))];
    const body = rows.map((row) => {
      const stage =
        hasStages && safe`<td>${row.stage && this.link(row.stage, row.stage.text)}</td>`;
      const change = hasChanges && safe`<td>${changeOf(row, notes)}</td>`;
      const values = this.values(row, columns.length);
      return safe`<tr>${poolsOf(row)}${stage}${change}${values}</tr>`;
    });
    const headings = ['Pools', hasStages && 'Stage', hasChanges && 'Change'].map(
      (title) => title && safe`<th scope="col">${title}</th>`,
    );
    const footnotes = notes.map(
      (note, index) => safe`<p class="note"><sup>${index + 1}</sup> ${note}</p>`,
    );
    return safe`<table aria-label="The pools of ${name}">
      <thead><tr>${headings}${columns.map(headingOf)}</tr></thead>
      <tbody>${body}</tbody>
    </table>${footnotes}`;
  }

  private values({ cells, problem }: FleetRow, width: number): Part {
    if (problem) {
      return safe`<td class="problem" colspan="${width || 1}">${this.link(problem, problem.text)}</td>`;
    }
    if (cells.length < width) return safe`<td colspan="${width}"></td>`;
    return cells.map((cell) => {
      const { text, was, isTweaked } = cell;
      const old = was && safe`<del title="${was.text}">${shortened(was.text, text)}</del>`;
      const kind = isTweaked ? 'tweaked' : 'plain';
      return safe`<td class="value ${kind}">${old}${this.link(cell, shortened(text))}</td>`;
    });
  }

  private link(cell: FleetCell, label: string | undefined): Html {
    const hint = [cell.text ?? 'Not set', ...(cell.examples ?? [])].map((line, index) =>
      index === 0 ? line : safe`&#10;${line}`,
    );
    if (cell.sources.length === 0) return safe`<span title="${hint}">${label}</span>`;
    const index = this.links.push(cell) - 1;
    return safe`<button data-link="${index}" title="${hint}">${label}</button>`;
  }
}

function headingOf({ title, container, path }: FleetColumn): Html {
  const above = container !== undefined && safe`<small>${container}</small>`;
  return safe`<th scope="col" title="${path}">${above}${title}</th>`;
}

function poolsOf({ pools }: FleetRow): Html {
  const names = pools.map((pool) => safe`<span class="pool">${pool}</span> `);
  if (pools.length <= mostNamesShown) return safe`<th scope="row">${names}</th>`;
  return safe`<th scope="row"><details data-first="${pools[0]}">
    <summary>${pools.length} pools</summary><div>${names}</div>
  </details></th>`;
}

function changeOf({ change, note }: FleetRow, notes: readonly string[]): Html {
  const mark = note !== undefined && safe`<sup title="${note}">${notes.indexOf(note) + 1}</sup>`;
  return safe`${change && safe`<span class="change ${change}">${changeWords[change]}</span>`}${mark}`;
}

/** Leaves out an image's registry, and of an old image all but its tag if the rest is the same. */
function shortened(text: string | undefined, successor?: string): string {
  if (text === undefined) return '–';
  const [, repository, tag] = /^([\w.:/-]+:)([\w.-]+)$/.exec(text) ?? [];
  if (repository && tag && successor?.startsWith(repository)) return tag;
  const short = repository ? text.replace(/^[\w-]+\.[\w.:-]+\//, '…/') : text;
  return short.length > longestValue ? `${short.slice(0, longestValue)}…` : short;
}
