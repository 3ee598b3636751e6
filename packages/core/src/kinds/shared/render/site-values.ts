// The placeholders for a pool's labels and annotations, which only our controller fills in.
import { isList, isObject, ownValue, type Path } from '../../../model/index.js';
import { placeholders } from './keys.js';
import type { Pool } from './pools.js';

/** What placeholders are filled in from. */
export type Site = Pick<Pool, 'name' | 'labels' | 'entry'>;

export const siteSources = ['label', 'annotation'] as const;
export type SiteSource = (typeof siteSources)[number];

/** A `{{nodepool-label:KEY}}` or `{{nodepool-annotation:KEY}}`, and where it stands. */
export interface SiteValue {
  readonly source: SiteSource;
  readonly key: string;
  readonly path: Path;
}

const sitePattern = /\{\{nodepool-(label|annotation):([\w./-]+)\}\}/g;
/** With the name's, so that one pass replaces all and no value is searched for placeholders. */
const anyPattern = /\{\{nodepool-(?:name|(label|annotation):([\w./-]+))\}\}/g;

export function sitePlaceholder({ source, key }: Omit<SiteValue, 'path'>): string {
  return `{{nodepool-${source}:${key}}}`;
}

/** In every string of a value, keys included. */
export function siteValuesIn(value: unknown, path: Path = []): SiteValue[] {
  if (isList(value)) return value.flatMap((item, index) => siteValuesIn(item, [...path, index]));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) =>
      [key, item].flatMap((part) => siteValuesIn(part, [...path, key])),
    );
  }
  if (typeof value !== 'string' || !value.includes('{{')) return [];
  return Array.from(value.matchAll(sitePattern), ([, source, key = '']) => ({
    source: source as SiteSource,
    key,
    path,
  }));
}

export function valuesOfSite(site: Site, source: SiteSource): Readonly<Record<string, string>> {
  return source === 'label' ? site.labels : (site.entry?.resource.metadata.annotations ?? {});
}

/** The first that the pool's NodePool is known to lack. */
export function missingValue(wanted: readonly SiteValue[], site: Site): SiteValue | undefined {
  const isMissing = ({ source, key }: SiteValue): boolean =>
    ownValue(valuesOfSite(site, source), key) === undefined;
  return site.entry && wanted.find(isMissing);
}

/** Fills in a tweak's placeholders. One whose value is not known stays as it is. */
export function filledFor(site: Site, text: string): string {
  return text.replaceAll(anyPattern, (written, source: SiteSource, key: string) =>
    written === placeholders.tweak
      ? site.name
      : (ownValue(valuesOfSite(site, source), key) ?? written),
  );
}

export function filledWith(filler: string, text: string): string {
  return text.replaceAll(anyPattern, filler);
}
