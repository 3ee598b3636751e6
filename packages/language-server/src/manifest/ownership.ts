// Editors send every YAML file. These tell which of them are ours to speak about.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Manifest, ManifestDocument } from './manifest.js';

/** Deeper than this, an `apiVersion` belongs to something that the document only refers to. */
const outermostApiVersion = /^(?: {0,4}|\t|\{ *)["']?apiVersion\W+([\w./-]+)/m;
const listOfOurs = /^kind\W+\w*List\b/m;
const chartTemplates = /^(.*)[\\/]templates[\\/]/;

export function isOurs({ source, analysis }: ManifestDocument): boolean {
  if (analysis?.readable) return analysis.objects.some(({ ours }) => ours);
  const apiVersion = outermostApiVersion.exec(source.text)?.[1] ?? '';
  const subject = listOfOurs.test(source.text) ? source.text : apiVersion;
  return subject.includes('openyurt.io');
}

/** A chart's template is not judged even where it happens to read as YAML. */
export function isHelmTemplate({ file, text, documents }: Manifest): boolean {
  if (!text.includes('{{')) return false;
  const chart = chartTemplates.exec(file)?.[1];
  if (chart !== undefined && existsSync(join(chart, 'Chart.yaml'))) return true;
  return documents.some(({ analysis }) =>
    analysis?.textFindings.some(({ rule }) => rule === 'unrendered-template'),
  );
}
