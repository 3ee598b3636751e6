import {
  definitionsOf,
  type Kind,
  type KindDefinition,
  latestRelease,
} from '@yurt-toolkit/schemas';
import { migratedKindOf } from '../migrate/index.js';
import { quote, runtimeFor, runtimeName, type Settings, UserError } from '../model/index.js';
import { isDnsSubdomain, longestLabel, spellingFault } from '../kubernetes/index.js';

/** The version of a kind in which a new manifest is written. */
export function versionToWrite(kind: Kind, settings: Settings): KindDefinition {
  const chosen = runtimeFor(settings, kind);
  const runtime = chosen === 'auto' ? latestRelease : chosen;
  const [any] = definitionsOf(kind);
  const definition = any && migratedKindOf(any, runtime);
  if (definition) return definition;
  throw new UserError(`${runtimeName(runtime)} has no ${kind}. Choose a later release.`);
}

/** Why something cannot have this name, if it cannot. */
export function nameFault(name: string): string | undefined {
  if (isDnsSubdomain(name) && name.length <= longestLabel) return undefined;
  if (isDnsSubdomain(name))
    return `The name ${quote(name)} goes into labels, and ${spellingFault(name, 'word')}`;
  return `The name ${quote(name)} ${spellingFault(name, 'subdomain')}`;
}
