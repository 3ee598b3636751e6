import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { type Finding, quote, textAt } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import type { Manifest } from '../api/objects.js';
import { tryInStandIn } from '../apply/stand-in.js';
import { isMalformed } from '../errors/refuser.js';

const rule = 'newer-kubernetes';

/** On a cluster that is newer than we know, the server says whether a field exists. */
export class NewFields {
  /** The objects whose fields the server has read, with its complaint if it had one. */
  private readonly answers = new Map<string, string>();

  constructor(private readonly client: ClusterClient) {}

  /** For a resource whose workloads have had their dry runs, which report what was refused. */
  noteRead(object: PlacedObject): void {
    this.answers.set(keyOf(object), '');
  }

  /** For one of Kubernetes' own objects. */
  async askAbout(object: PlacedObject): Promise<void> {
    const { value, findings } = object;
    if (!findings.some((finding) => finding.rule === rule)) return;
    const [apiVersion = '', kind = ''] = [textAt(value, ['apiVersion']), textAt(value, ['kind'])];
    const resource = await this.client.discovery.find(apiVersion, kind);
    const outcome =
      resource && (await tryInStandIn(this.client, resource, value as Manifest, 'Strict'));
    if (outcome === undefined || outcome === 'unjudged') return;
    if (outcome !== 'sound' && !isMalformed(outcome)) throw outcome;
    this.answers.set(keyOf(object), outcome === 'sound' ? '' : outcome.message);
  }

  /** Replaces each warning that a field cannot be checked by the server's verdict. */
  settle(object: PlacedObject, findings: readonly Finding[]): readonly Finding[] {
    const complaint = this.answers.get(keyOf(object));
    if (complaint === undefined) return findings;
    return findings.flatMap((finding): Finding | [] => {
      if (finding.rule !== rule) return finding;
      const key = String(finding.path.at(-1));
      if (complaint.includes(`${key}"`)) {
        const message = `${quote(key)} is not a field there: the API server does not know it either. Remove it, or correct its name.`;
        return { ...finding, rule: 'unknown-field', message };
      }
      if (!object.ours || object.target?.openyurt === 'embedded') return [];
      const message = `${quote(key)} is newer than OpenYurt's manager, which drops it from the workloads. Remove it, or run the embedded controller.`;
      return { ...finding, message };
    });
  }
}

/** By name and not by position, which a repair moves. */
function keyOf({ place, value }: PlacedObject): string {
  const paths = [['kind'], ['metadata', 'namespace'], ['metadata', 'name']];
  return [place.document.file, ...paths.map((path) => textAt(value, path))].join(' ');
}
