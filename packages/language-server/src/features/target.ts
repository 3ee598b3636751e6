import { newestKubernetes, oldestKubernetes, releases } from '@yurt-toolkit/schemas';
import { isHelmTemplate, isOurs } from '../manifest/ownership.js';
import type { EffectiveSetting, TargetResult } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';

const openyurtChoices = ['auto', 'embedded', ...releases.toReversed()];
const kubernetesChoices = Array.from(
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
  const judges = (manifest?.objects ?? []).flatMap(({ target }) => target?.openyurt ?? []);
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
      manifest !== undefined && manifest.documents.some(isOurs) && !isHelmTemplate(manifest),
    judgedBy: [...new Set(judges)],
  };
}
