import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isObject, quote, valueAt } from '@yurt-toolkit/core/model';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import { ClusterError } from '../errors/errors.js';
import { oneLine } from '../errors/wording.js';
import { Section } from './kubeconfig-section.js';

/** All files, merged: the first to use a name has the whole entry. */
export interface Kubeconfig {
  readonly files: readonly string[];
  readonly currentContext: string;
  readonly clusters: ReadonlyMap<string, Section>;
  readonly users: ReadonlyMap<string, Section>;
  readonly contexts: ReadonlyMap<string, Section>;
}

/** Where kubectl looks when it is given no file. They need not exist. */
export function kubeconfigFiles(env: NodeJS.ProcessEnv): string[] {
  return env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(homedir(), '.kube', 'config')];
}

/** The client library's own loader drops the fields that it does not know, such as `as-groups`. */
export function readKubeconfig(explicit: string | undefined, env: NodeJS.ProcessEnv): Kubeconfig {
  const files = explicit ? [explicit] : kubeconfigFiles(env).filter((file) => existsSync(file));
  const roots = files.map(readFile);
  const merged = (kind: string): Map<string, Section> =>
    new Map(roots.toReversed().flatMap((root) => [...entriesOf(root, kind)]));
  return {
    files,
    currentContext: roots.map((root) => root.text('current-context')).find(Boolean) ?? '',
    clusters: merged('cluster'),
    users: merged('user'),
    contexts: merged('context'),
  };
}

function entriesOf(root: Section, kind: string): Map<string, Section> {
  const entries = new Map<string, Section>();
  for (const entry of root.sections(`${kind}s`)) {
    const name = entry.text('name');
    if (entries.has(name)) {
      throw entry.refusal('name', `is ${quote(name)} a second time. Rename or remove one.`);
    }
    entries.set(name, entry.section(kind) ?? Section.empty);
  }
  return entries;
}

function readFile(file: string): Section {
  for (const { text, line } of splitDocuments(file, readText(file))) {
    const { value, findings } = readDocument(text);
    if (value === null) continue;
    if (isObject(value)) return new Section(value, file);
    // The finding's message may quote the line, and that may hold a credential.
    const linesBefore = text.slice(0, findings[0]?.span.start ?? 0).split('\n').length - 1;
    const cause = value === undefined ? `is not YAML at line ${line + linesBefore}` : 'is no map';
    throw fileError(file, cause);
  }
  return Section.empty;
}

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    // PowerShell's ">" writes UTF-16, which kubectl reads.
    return bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8');
  } catch (error) {
    throw fileError(file, `cannot be read (${String(valueAt(error, ['code']))})`);
  }
}

function fileError(file: string, cause: string): ClusterError {
  return new ClusterError(
    'kubeconfig',
    `The kubeconfig ${oneLine(file)} ${cause}. Correct it, or choose another with --kubeconfig.`,
  );
}
