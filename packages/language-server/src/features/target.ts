import { newestKubernetes, oldestKubernetes, releases } from '@yurt-toolkit/schemas';
import { isHelmTemplate, isOurs } from '../manifest/ownership.js';
import type { EffectiveSetting, TargetResult } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';
import { deploymentsOf } from './deployments.js';

export const openyurtChoices = ['auto', 'embedded', ...releases.toReversed()];
export const kubernetesChoices = Array.from(
  { length: newestKubernetes - oldestKubernetes + 1 },
  (_, age) => `1.${newestKubernetes - age}`,
);

export function effectiveTarget(workspace: Workspace, file: string): TargetResult {
  const { settings, settingsFile, written, editor } = workspace.settingsFor(file);
  const sourceOf = (key: 'openyurt' | 'kubernetes'): EffectiveSetting['source'] => {
    if (written[key] !== undefined) return 'file';
    return editor[key] === undefined ? 'default' : 'editor';
  };
  const manifest = workspace.manifestOf(file);
  const overlays = workspace.overlaysOf(file);
  const contributions = manifest
    ? deploymentsOf({ workspace, manifest, environment: workspace.environmentOf(file) }).flatMap(
        (one) => one.contributions,
      )
    : [];
  const objects =
    contributions.length > 0 ? contributions.map(({ object }) => object) : manifest?.objects;
  const judges = (objects ?? []).flatMap(({ target }) => target?.openyurt ?? []);
  const holdsOurs =
    manifest !== undefined && manifest.documents.some(isOurs) && !isHelmTemplate(manifest);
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
    settingsFile: settingsFile && workspace.uriOf(settingsFile),
    hasResources:
      overlays.some((view) => view.concernsOpenYurt) ||
      (holdsOurs && workspace.roles.of(file) !== 'template'),
    judgedBy: [...new Set(judges)],
    notes: workspace.shortfallsOf(file).map(({ message }) => message),
  };
}
