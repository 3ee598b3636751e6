import { kubernetesVersions, releases } from '@yurt-toolkit/schemas';
import { isWorthBuilding } from '@yurt-toolkit/workspace';
import { isOurs } from '../manifest/ownership.js';
import type { EffectiveSetting, TargetResult } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';
import { kustomizationFor } from './new-file.js';
import { variantsOf } from './variants.js';

export const openyurtChoices = ['auto', 'embedded', ...releases.toReversed()];
export const kubernetesChoices = kubernetesVersions.toReversed();

export function effectiveTarget(workspace: Workspace, file: string): TargetResult {
  const { settings, settingsFile, written, editor } = workspace.settings.of(file);
  const settingOf = (
    key: 'openyurt' | 'kubernetes',
    value: string,
    choices: readonly string[],
  ): EffectiveSetting => {
    const unwritten = editor[key] === undefined ? 'default' : 'editor';
    return { value, source: written[key] === undefined ? unwritten : 'file', choices };
  };
  const manifest = workspace.documents.manifestOf(file);
  const overlays = workspace.overlaysOf(file);
  const holdsOurs = manifest?.documents.some(isOurs) ?? false;
  const role = workspace.roleOf(file);
  const hasResources = overlays.some(isWorthBuilding) || (holdsOurs && role !== 'template');
  const kustomization = kustomizationFor(workspace, file);
  const isEmpty = manifest?.text.trim() === '';
  // Each overlay of a base may have a target of its own.
  const variants = manifest ? variantsOf({ workspace, manifest }) : [];
  const deployed = variants.flatMap(({ contributions }) => contributions.map((one) => one.object));
  const judged = deployed.length > 0 ? deployed : (manifest?.objects ?? []);
  return {
    openyurtVersion: settingOf('openyurt', settings.openyurt, openyurtChoices),
    kubernetesVersion: settingOf('kubernetes', `1.${settings.kubernetes}`, kubernetesChoices),
    settingsFile: settingsFile && workspace.documents.uriOf(settingsFile),
    hasResources,
    takesResources:
      (hasResources || isEmpty) && !kustomization && (role === 'manifest' || role === 'resource'),
    kustomization: kustomization && workspace.documents.uriOf(kustomization),
    judgedBy: [...new Set(judged.flatMap(({ target }) => target?.openyurt ?? []))],
    notes: workspace.builds.limitationsOf(overlays).map(({ message }) => message),
  };
}
