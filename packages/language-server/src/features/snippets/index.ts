import { checkObject } from '@yurt-toolkit/core/engine';
import { createScope } from '@yurt-toolkit/core/kinds';
import { groupBy, type Settings } from '@yurt-toolkit/core/model';
import { chooseTarget } from '@yurt-toolkit/core/schema';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { definitions, type KindDefinition, releaseOf } from '@yurt-toolkit/schemas';
import type { ResourceSnippet } from '../../protocol/index.js';
import { bodiesOf } from './bodies.js';
import { withDefaults } from './syntax.js';

/** The versions that the target runs without conversion, with each kind's newest first. */
export function nativeDefinitions({ openyurt }: Settings): KindDefinition[] {
  const kinds = [...new Set(definitions.map(({ kind }) => kind))];
  const isNative = ({ native }: KindDefinition): boolean =>
    openyurt === 'auto' || openyurt === 'embedded' || native.includes(releaseOf(openyurt));
  return kinds.flatMap((kind) =>
    definitions.filter((one) => one.kind === kind && isNative(one)).reverse(),
  );
}

const snippetsBySettings = new WeakMap<Settings, ResourceSnippet[]>();

/** A new resource of each kind that people write and that the target runs without a fault. */
export function resourceSnippets(settings: Settings): ResourceSnippet[] {
  const known = snippetsBySettings.get(settings);
  if (known) return known;
  const byKind = groupBy(nativeDefinitions(settings), ({ kind }) => [kind]);
  const snippets = [...byKind.values()]
    .flatMap(([newest]) => snippetsOf(newest, settings))
    .filter((snippet) => validates(snippet, settings));
  snippetsBySettings.set(settings, snippets);
  return snippets;
}

function snippetsOf(definition: KindDefinition, settings: Settings): ResourceSnippet[] {
  const { kind, apiVersion, description } = definition;
  const { target } = chooseTarget(definition, settings);
  return bodiesOf(definition, target).map(({ variant, name, fields }) => ({
    label: variant === undefined ? kind : `${kind} (${variant})`,
    kind,
    apiVersion,
    description,
    body: `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: \${1:${name}}\n${fields}\n`,
  }));
}

function validates({ body }: ResourceSnippet, settings: Settings): boolean {
  const { value } = readDocument(withDefaults(body));
  const { findings } = checkObject(value, settings, { scope: createScope([]) });
  return findings.every(({ severity }) => severity === 'info');
}
