import { kubernetesVersions, releases } from '@yurt-toolkit/schemas';
import { isWorthBuilding } from '@yurt-toolkit/workspace';
import type { Manifest } from '../manifest/manifest.js';
import { isOurs } from '../manifest/ownership.js';
import type { EffectiveSetting, TargetResult } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';
import { kustomizationFor } from './new-file.js';
import { variantsOf } from './variants.js';

export const openyurtChoices = ['auto', 'embedded', ...releases.toReversed()];
export const kubernetesChoices = kubernetesVersions.toReversed();

export function effectiveTarget(workspace: Workspace, file: string): TargetResult {
  const { settings, settingsFile, written, editor } = workspace.settings.of(file);
  const sourceOf = (key: 'openyurt' | 'kubernetes'): EffectiveSetting['source'] => {
    if (written[key] !== undefined) return 'file';
    return editor[key] === undefined ? 'default' : 'editor';
  };
  const manifest = workspace.documents.manifestOf(file);
  const overlays = workspace.overlaysOf(file);
  const holdsOurs = manifest?.documents.some(isOurs) ?? false;
  const role = workspace.roleOf(file);
  const hasResources = overlays.some(isWorthBuilding) || (holdsOurs && role !== 'template');
  const kustomization = kustomizationFor(workspace, file);
  const isEmpty = manifest?.text.trim() === '';
  return {
    openyurtVersion: {
      value: settings.openyurt,
      source: sourceOf('openyurt'),
      choices: openyurtChoices,
    },
    kubernetesVersion: {
      value: `1.${settings.kubernetes}`,
      source: sourceOf('kubernetes'),
      choices: kubernetesChoices,
    },
    settingsFile: settingsFile && workspace.documents.uriOf(settingsFile),
    hasResources,
    takesResources:
      (hasResources || isEmpty) && !kustomization && (role === 'manifest' || role === 'resource'),
    kustomization: kustomization && workspace.documents.uriOf(kustomization),
    judgedBy: manifest ? judgesOf(workspace, manifest) : [],
    notes: workspace.builds.limitationsOf(overlays).map(({ message }) => message),
  };
}

/** Each overlay of a base may have a target of its own. */
function judgesOf(workspace: Workspace, manifest: Manifest): string[] {
  const variants = variantsOf({ workspace, manifest });
  const deployed = variants.flatMap(({ contributions }) => contributions.map((one) => one.object));
  const objects = deployed.length > 0 ? deployed : manifest.objects;
  return [...new Set(objects.flatMap(({ target }) => target?.openyurt ?? []))];
}
