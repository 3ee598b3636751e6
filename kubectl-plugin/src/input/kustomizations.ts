// The kustomizations that the user names, and why one of them cannot be built.
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Source } from '@yurt-toolkit/core/engine';
import { UserError } from '@yurt-toolkit/core/model';
import { displayPath, type ProjectSettings } from '@yurt-toolkit/workspace';
import {
  briefly,
  buildOverlays,
  type Outcome,
  type Overlay,
  Repository,
} from '@yurt-toolkit/workspace/repository';

/** What kustomize prints for each folder. Throws `UserError` if one cannot be built. */
export async function buildsOf(
  folders: readonly string[],
  settings: ProjectSettings,
): Promise<Map<string, Source>> {
  const repository = new Repository({ tops: [], settings });
  const builds = new Map<string, Source>();
  for (const folder of folders) {
    const overlay = overlayAt(folder, repository);
    for (const outcome of await buildOverlays([overlay], { asked: new Set([overlay]) })) {
      if (outcome.build) builds.set(folder, outcome.build.output);
      // Without kustomize, the folder's own files are the best there is.
      else if (outcome.failure !== undefined) throw new UserError(describeFailure(outcome));
    }
  }
  return builds;
}

export function overlayAt(folder: string, repository: Repository): Overlay {
  if (folder === '' || !existsSync(folder)) {
    throw new UserError(
      `Cannot build ${folder}: it does not exist. Give -k a local folder that holds a kustomization.yaml.`,
    );
  }
  const overlay = repository.overlayAt(folder);
  if (overlay) return overlay;
  const name = displayPath(folder);
  throw new UserError(
    statSync(folder).isDirectory()
      ? `Cannot build ${name}: it holds no kustomization.yaml. Name an overlay's folder, or use -f.`
      : `Cannot build ${name}: it is a file. Give -k the folder ${displayPath(dirname(folder))}, or use -f.`,
  );
}

export function describeFailure({ overlay, failure, obstacle = '' }: Outcome): string {
  const start = `Cannot build ${overlay.name}`;
  if (failure === undefined)
    return `${start}: ${obstacle}. Install it, or pipe a build in with "-f -".`;
  const advice = overlay.node.obstacles[0]
    ? `As ${overlay.node.obstacles[0]}, build it yourself and pipe it in with "-f -".`
    : 'Correct that, and check with "kustomize build".';
  return `${start}: ${briefly(failure)}. ${advice}`;
}
