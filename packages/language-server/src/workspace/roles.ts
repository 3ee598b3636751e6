import { dirname } from 'node:path';
import { mentionsFluxObjects, portablePath, Surroundings } from '@yurt-toolkit/workspace';
import type { Role } from '@yurt-toolkit/workspace/repository';
import { isOnDisk } from './files.js';
import type { Overlays, OverlaysHost } from './overlays/overlays.js';

export interface RolesHost extends OverlaysHost {
  /** The indexed kustomizations, and the files with Flux's. */
  kustomizationFiles(): string[];
}

/** Says how each file is checked. It loads the code for overlays once it meets a kustomization. */
export class Roles {
  overlays: Overlays | undefined;
  private surroundings = new Surroundings();
  private isLoading = false;
  private isStopped = false;

  constructor(private readonly host: RolesHost) {}

  of(file: string): Role {
    if (!isOnDisk(file)) return 'manifest';
    if (this.surroundings.chartOfTemplate(file) !== undefined) return 'template';
    if (this.surroundings.isChartData(file)) return 'data';
    return this.overlays?.roleOf(file) ?? 'manifest';
  }

  /** Whether a file is checked through the overlays that use it. */
  isKustomized(file: string): boolean {
    return ['resource', 'patch', 'kustomization'].includes(this.of(file));
  }

  /** Whether the file's findings have to wait. Those of a plain file never wait for a build. */
  isPending(file: string): boolean {
    if (this.overlays) return isOnDisk(file) && this.overlays.isPending(file);
    return this.isLoading && this.kustomizationNear(file) !== undefined;
  }

  opened(file: string): void {
    // An editor that does not watch files gives no other hint that they have changed.
    this.surroundings = new Surroundings();
    const near = this.kustomizationNear(file);
    const { overlays } = this;
    if (near !== undefined && overlays === undefined) void this.load();
    else if (near !== undefined && !overlays?.hasSearched(near)) overlays?.refresh();
    else if (isOnDisk(file) && overlays?.uses(file)) overlays.textChanged();
    else overlays?.reconsider();
  }

  edited(file: string, text: string): void {
    if (!this.overlays || !isOnDisk(file)) return;
    if (mentionsFluxObjects(text) || this.overlays.uses(file)) this.overlays.textChanged();
  }

  savedOrRemoved(path: string): void {
    this.surroundings = new Surroundings();
    this.overlays?.reconsider(path);
  }

  indexSettled(): void {
    if (this.overlays) this.overlays.reconsider();
    else if (this.kustomizedFolders().size > 0) void this.load();
  }

  stop(): void {
    this.isStopped = true;
    this.overlays?.stop();
    this.overlays = undefined;
  }

  private async load(): Promise<void> {
    if (this.isLoading) return;
    this.isLoading = true;
    const { Overlays } = await import('./overlays/overlays.js');
    if (this.isStopped) return;
    this.overlays = new Overlays(this.host, () => this.kustomizedFolders());
    this.overlays.refresh();
  }

  /** In a workspace that has nothing of OpenYurt's, only those near an open file count. */
  private kustomizedFolders(): Set<string> {
    const ours = [...this.host.summaries().keys()];
    const near = [...this.host.openFiles(), ...ours].flatMap(
      (file) => this.kustomizationNear(file) ?? [],
    );
    const others = ours.length > 0 ? this.host.kustomizationFiles() : [];
    return new Set([...near, ...others.map((file) => dirname(file))]);
  }

  private kustomizationNear(file: string): string | undefined {
    if (!isOnDisk(file)) return undefined;
    const { host } = this;
    const name = portablePath(host.rootAround(file) ?? dirname(dirname(file)), file);
    return this.surroundings.overlaysNear(file, () => host.openText(file) ?? '', name);
  }
}
