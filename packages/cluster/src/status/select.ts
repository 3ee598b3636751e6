import { joinWords, quote, suggestOr, UserError } from '@yurt-toolkit/core/model';
import { definitions, type KindDefinition, kindNamedBy } from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';
import { ClusterError } from '../errors/errors.js';
import { describeUnserved } from '../errors/status.js';
import { newestServed } from '../target/served.js';
import { hasHealth } from './assess.js';
import type { Selection } from './feeds.js';

export interface Subject {
  readonly definition: KindDefinition;
  readonly name?: string | undefined;
}

const reportable = definitions.filter(({ kind }) => hasHealth(kind));

/** Reads kubectl's spellings: `KIND`, `KIND NAME...` or `KIND/NAME...`, with plurals and short names. */
export function parseSubjects(args: readonly string[]): Subject[] {
  const [first, ...names] = args;
  const isPaired = first !== undefined && !first.includes('/') && names.length > 0;
  return (isPaired ? names.map((name) => `${first}/${name}`) : args).map((text) => {
    const [kind = '', ...name] = text.split('/');
    return { definition: findKind(kind), name: name.length > 0 ? name.join('/') : undefined };
  });
}

function findKind(typed: string): KindDefinition {
  const found = kindNamedBy(typed);
  if (found && hasHealth(found.kind)) return found;
  const [word = ''] = typed.toLowerCase().split('.');
  const kinds = [...new Set(reportable.map(({ kind }) => kind.toLowerCase()))];
  const usage = `Write KIND or KIND/NAME, with ${joinWords(kinds, 'or')}.`;
  throw new UserError(
    found
      ? `The kind ${quote(typed)} has no pools or nodes to show. ${usage}`
      : `${quote(typed)} is not a kind of OpenYurt. ${suggestOr(word, kinds, usage)}`,
  );
}

/** With no subject, selects every kind that runs something in pools. */
export async function select(
  client: ClusterClient,
  subjects: readonly Subject[],
  namespace: string | undefined,
): Promise<Selection> {
  const newest = await newestServed(client);
  const missing = subjects.find(({ definition }) => !newest.has(definition.kind))?.definition;
  if (missing) {
    throw new ClusterError('not-served', describeUnserved(missing.kind, missing.apiVersion));
  }
  const isWanted = (kind: string, name?: string): boolean =>
    subjects.length === 0
      ? hasHealth(kind) && kind !== 'NodePool'
      : subjects.some(
          (subject) =>
            subject.definition.kind === kind &&
            (name === undefined || (subject.name ?? name) === name),
        );
  const kinds = [...newest.values()].filter(({ kind }) => isWanted(kind));
  if (kinds.length === 0) {
    const message = `The cluster serves none of OpenYurt's workload kinds. Check --context, or create their CRDs with "kubectl yurt install".`;
    throw new ClusterError('not-served', message);
  }
  return {
    kinds,
    namespaces: [namespace],
    includes: ({ kind, metadata }) => isWanted(kind, metadata.name),
  };
}
