import { newestServed } from '@yurt-toolkit/cluster';
import { parseSubjects } from '@yurt-toolkit/cluster/status';
import { isDnsSubdomain } from '@yurt-toolkit/core/kubernetes';
import { UserError } from '@yurt-toolkit/core/model';
import { workloadKinds } from '@yurt-toolkit/schemas';
import type { Candidate } from '../cli/completer.js';
import { withCluster } from '../cluster/connect.js';
import type { ClusterOptions } from '../definitions/cluster-options.js';

/** The shell waits for the answer. */
const patienceMilliseconds = 2000;

/** The kinds, and after the slash the names on the cluster that the flags choose. */
export async function rolloutSubjects(
  typed: string,
  options: ClusterOptions,
): Promise<Candidate[]> {
  const [word = '', name] = typed.split('/');
  if (name === undefined) {
    return workloadKinds.map((kind) => ({ value: `${kind.toLowerCase()}/`, partial: true }));
  }
  try {
    const [subject] = parseSubjects([word]);
    const names = await withCluster(
      { ...options, requestTimeout: patienceMilliseconds },
      async (client) => {
        const api = subject && (await newestServed(client)).get(subject.definition.kind);
        const scope = { namespace: client.namespace, metadataOnly: true };
        return api ? (await client.list(api, scope)).map(({ metadata }) => metadata.name) : [];
      },
      AbortSignal.timeout(patienceMilliseconds),
    );
    return names.filter(isDnsSubdomain).map((each) => ({ value: `${word}/${each}` }));
  } catch (error) {
    // A shell has no place for a message.
    if (error instanceof UserError || error instanceof DOMException) return [];
    throw error;
  }
}
