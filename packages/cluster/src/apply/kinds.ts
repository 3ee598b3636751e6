import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { type Settings, textAt, valueAt } from '@yurt-toolkit/core/model';
import { findDefinition, type KindDefinition, type Release } from '@yurt-toolkit/schemas';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import type { ClusterClient } from '../api/client.js';
import { isCrd, servedBy } from '../api/crd-spec.js';
import { type ApiResource, groupOf } from '../api/objects.js';
import { listOwnCrds } from '../target/detect.js';
import { likeliestRelease } from '../target/served.js';

/** The kinds that a cluster will serve once the input's own CRDs are applied. */
export class Kinds {
  private readonly inputCrds: readonly unknown[];
  private ownCrds: Promise<string[] | undefined> | undefined;

  constructor(
    private readonly client: ClusterClient,
    input: readonly PlacedObject[],
    private readonly settings: Settings,
  ) {
    this.inputCrds = input.map(({ value }) => value).filter(isCrd);
  }

  /** Every served version of a kind, whichever `apiVersion` of its group is given. */
  async versionsOf(apiVersion: string, kind: string): Promise<ApiResource[]> {
    const group = groupOf(apiVersion);
    const crd = this.inputCrd(group, kind);
    if (crd !== undefined) return servedBy(crd);
    const all = await this.client.discovery.resourcesOfGroup(group);
    return all.filter((resource) => resource.kind === kind);
  }

  async find(apiVersion: string, kind: string): Promise<ApiResource | undefined> {
    const crd = this.inputCrd(groupOf(apiVersion), kind);
    if (crd === undefined) return this.client.discovery.find(apiVersion, kind);
    return servedBy(crd).find((resource) => resource.apiVersion === apiVersion);
  }

  /** Whether this product made the kind's CRD. */
  async isOurs({ group, kind, plural }: KindDefinition): Promise<boolean> {
    const crd = this.inputCrd(group, kind);
    if (crd !== undefined) return valueAt(crd, ['metadata', 'labels', crdLabel]) !== undefined;
    const names = await (this.ownCrds ??= listOwnCrds(this.client));
    return names?.includes(`${plural}.${group}`) ?? this.settings.openyurt === 'embedded';
  }

  /** The release that one of OpenYurt's own CRDs is from, which need not be the controller's. */
  async releaseOf({ apiVersion, kind }: KindDefinition): Promise<Release | undefined> {
    const versions = await this.versionsOf(apiVersion, kind);
    const served = versions.flatMap((version) => findDefinition(version.apiVersion, kind) ?? []);
    return likeliestRelease(served, this.settings.openyurt);
  }

  private inputCrd(group: string, kind: string): unknown {
    return this.inputCrds.findLast(
      (crd) =>
        textAt(crd, ['spec', 'group']) === group && textAt(crd, ['spec', 'names', 'kind']) === kind,
    );
  }
}
