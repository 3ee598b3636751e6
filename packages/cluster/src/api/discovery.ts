import { listAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { Transport } from '../connection/transport.js';
import { hasProblem } from '../errors/errors.js';
import { badAnswerError } from '../errors/network.js';
import { type ApiResource, apiVersionPath } from './objects.js';

/** What a cluster serves. It asks only about the groups in question, and remembers the answers. */
export class Discovery {
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(private readonly transport: Transport) {}

  /** The minor number of the server's version: 34 for 1.34. */
  async kubernetesMinor(): Promise<number> {
    const version = textAt(await this.ask('/version'), ['gitVersion']);
    const minor = /^v1\.(\d+)/.exec(version ?? '')?.[1];
    if (minor === undefined) throw badAnswerError(this.transport.server, 'a Kubernetes version');
    return Number(minor);
  }

  async find(apiVersion: string, kind: string): Promise<ApiResource | undefined> {
    return (await this.resourcesOf(apiVersion)).find((resource) => resource.kind === kind);
  }

  /** Every version of every kind in a named group, the server's preferred version first. */
  async resourcesOfGroup(group: string): Promise<ApiResource[]> {
    const groups = listAt(await this.ask('/apis'), ['groups']);
    const entry = groups.find((candidate) => textAt(candidate, ['name']) === group);
    const apiVersions = listAt(entry, ['versions']).flatMap(
      (version) => textAt(version, ['groupVersion']) ?? [],
    );
    return (await Promise.all(apiVersions.map((version) => this.resourcesOf(version)))).flat();
  }

  /** Call it when CRDs may have changed. */
  forget(): void {
    this.answers.clear();
  }

  private async resourcesOf(apiVersion: string): Promise<ApiResource[]> {
    const answer = await this.ask(apiVersionPath(apiVersion));
    return listAt(answer, ['resources']).flatMap((entry) => {
      const plural = textAt(entry, ['name']);
      const kind = textAt(entry, ['kind']);
      if (plural === undefined || kind === undefined || plural.includes('/')) return [];
      return [{ apiVersion, kind, plural, namespaced: valueAt(entry, ['namespaced']) === true }];
    });
  }

  private ask(path: string): Promise<unknown> {
    const answer = this.answers.get(path) ?? this.fetch(path);
    this.answers.set(path, answer);
    return answer;
  }

  private async fetch(path: string): Promise<unknown> {
    try {
      return (await this.transport.request({ method: 'GET', path })).body;
    } catch (error) {
      if (hasProblem(error, 'not-served', 'not-found')) return undefined;
      this.answers.delete(path);
      throw error;
    }
  }
}
