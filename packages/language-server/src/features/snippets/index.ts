import type { Settings } from '@yurt-toolkit/core/model';
import { definitions, type KindDefinition, latestRelease } from '@yurt-toolkit/schemas';
import type { ResourceSnippet } from '../../protocol/index.js';
import { bodiesOf } from './bodies.js';

/** The versions that the target runs without conversion, with each kind's newest first. */
export function nativeDefinitions({ openyurt }: Settings): KindDefinition[] {
  const kinds = [...new Set(definitions.map(({ kind }) => kind))];
  const isNative = ({ native }: KindDefinition): boolean =>
    openyurt === 'auto' || openyurt === 'embedded' || native.includes(openyurt);
  return kinds.flatMap((kind) =>
    definitions.filter((one) => one.kind === kind && isNative(one)).reverse(),
  );
}

/** A new resource of each kind that people write, in the version that suits the target. */
export function resourceSnippets(settings: Settings): ResourceSnippet[] {
  const native = nativeDefinitions(settings);
  return native
    .filter((definition) => native.find(({ kind }) => kind === definition.kind) === definition)
    .filter((definition) => isCurrent(definition, settings))
    .flatMap((definition) => {
      const { kind, apiVersion, description } = definition;
      return bodiesOf(definition).map(({ variant, name, fields }) => ({
        label: variant === undefined ? kind : `${kind} (${variant})`,
        kind,
        apiVersion,
        description,
        body: `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: \${1:${name}}\n${fields}\n`,
      }));
    });
}

/** Nobody should start on a kind that would at once be reported as outdated, or as not run. */
function isCurrent({ native, embedded }: KindDefinition, { openyurt }: Settings): boolean {
  if (openyurt === 'embedded') return embedded;
  return openyurt !== 'auto' || native.includes(latestRelease);
}
