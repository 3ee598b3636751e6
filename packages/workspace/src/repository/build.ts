import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import { Build, listAt } from '@yurt-toolkit/core/engine';
import { portablePath } from '../paths.js';
import { isFluxObject } from './flux.js';
import type { Node } from './graph.js';
import { type Run, runKustomize } from './kustomize.js';
import type { Overlay } from './repository.js';

/** An overlay with what became of it. With none of the three, there was no need to build it. */
export interface Outcome {
  readonly overlay: Overlay;
  readonly build?: Build;
  /** Why kustomize refused it. */
  readonly failure?: string;
  /** Why kustomize was not run, which is no fault of the overlay. */
  readonly obstacle?: string;
}

export interface BuildOptions {
  /** Those that the user asked for are built as `kubectl -k` would, remote resources and all. */
  readonly asked?: ReadonlySet<Overlay>;
  readonly signal?: AbortSignal;
}

const noKustomize = 'neither kustomize nor kubectl is on PATH';

/** Builds several overlays at a time, and gives their outcomes in the same order. */
export async function buildOverlays(
  overlays: readonly Overlay[],
  { asked, signal }: BuildOptions = {},
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const queue = overlays.entries();
  const work = async (): Promise<void> => {
    for (const [index, overlay] of queue) {
      outcomes[index] = await buildOverlay(overlay, asked?.has(overlay) ?? false, signal);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return outcomes;
}

async function buildOverlay(
  overlay: Overlay,
  isAsked: boolean,
  signal?: AbortSignal,
): Promise<Outcome> {
  const { name, node, settings } = overlay;
  const [obstacle] = node.obstacles;
  if (!isAsked && !isWorthBuilding(overlay)) return { overlay };
  if (!isAsked && obstacle !== undefined) return { overlay, obstacle };

  const flags = [
    // Flux lifts this restriction, so a repository may rely on that.
    ...(isAsked ? [] : ['--load-restrictor', 'LoadRestrictionsNone']),
    ...(node.charts.length > 0 && obstacle === undefined ? ['--enable-helm'] : []),
  ];
  const run = await runOn(overlay, flags, signal);
  if (run === undefined) return { overlay, obstacle: noKustomize };
  if ('output' in run) {
    const output = { file: `${name} (built)`, settings, read: () => run.output };
    return { overlay, build: new Build(node, output) };
  }
  const lacksHelm = node.charts.length > 0 && run.failure.includes('executable file not found');
  return lacksHelm ? { overlay, obstacle: 'helm is not on PATH' } : { overlay, ...run };
}

/** A component cannot stand alone, and most of a repository has nothing to do with OpenYurt. */
export function isWorthBuilding({ node, files }: Overlay): boolean {
  if (node.fields.kind === 'Component') return false;
  if (node.charts.length > 0) return true;
  return [...node.uses].some(([path, use]) => use !== 'data' && /yurt/i.test(files.textOf(path)));
}

/** What is not on disk, an editor's text or Flux's kustomization, is written to a folder of ours. */
async function runOn(
  overlay: Overlay,
  flags: readonly string[],
  signal?: AbortSignal,
): Promise<Run | undefined> {
  const { node, files } = overlay;
  const isUnsaved = [...node.uses.keys()].some((path) => files.isUnsaved(path));
  if (!isUnsaved && !isFluxObject(node)) return runKustomize(node.folder, flags, signal);

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'yurt-build-')));
  try {
    const copy = join(scratch, 'copy');
    const copyOf = (path: string): string => join(copy, path.slice(parse(path).root.length));
    copyInput(overlay, copyOf);
    const folder = isFluxObject(node)
      ? writeKustomization(node, join(scratch, 'flux'), copyOf(node.folder))
      : copyOf(node.folder);
    const run = await runKustomize(folder, flags, signal);
    return run && 'failure' in run ? { failure: run.failure.replaceAll(copy, '') } : run;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function copyInput({ node, files }: Overlay, copyOf: (path: string) => string): void {
  for (const path of [...node.charts, ...node.uses.keys()]) {
    mkdirSync(dirname(copyOf(path)), { recursive: true });
    if (files.isUnsaved(path)) writeFileSync(copyOf(path), files.textOf(path));
    else if (existsSync(path)) cpSync(path, copyOf(path), { recursive: true, dereference: true });
  }
}

function writeKustomization({ fields }: Node, folder: string, deployed: string): string {
  const rebased = (key: string): string[] =>
    listAt(fields, key).map((path) => portablePath(folder, resolve(deployed, String(path))));
  const kustomization = {
    ...fields,
    resources: rebased('resources'),
    components: rebased('components'),
  };
  mkdirSync(folder);
  writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify(kustomization));
  return folder;
}
