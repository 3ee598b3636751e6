import { catalogue } from '@yurt-toolkit/core/engine';
import { kubernetesVersions, releases } from '@yurt-toolkit/schemas';
import { version } from '../../package.json';
import source from '../package.json';
import { meanings } from '../src/target/wording.js';

/** The VSIX's package.json: ours, with the values that the settings can take. */
export function packagedManifest(): object {
  const manifest = structuredClone(source);
  const settings = manifest.contributes.configuration.properties;
  Object.assign(settings['yurt.openyurtVersion'], openyurtValues());
  Object.assign(settings['yurt.kubernetesVersion'], kubernetesValues());
  Object.assign(settings['yurt.rules'], ruleValues());
  return { ...manifest, version, files: ['**'], dependencies: {}, devDependencies: {} };
}

function openyurtValues(): object {
  const values = ['auto', 'embedded', ...releases.toReversed()];
  return {
    enum: values,
    enumDescriptions: values.map((value) => meanings[value] ?? `OpenYurt ${value}`),
  };
}

function kubernetesValues(): object {
  const versions = kubernetesVersions.toReversed();
  return { enum: ['', ...versions], enumItemLabels: ['The newest', ...versions] };
}

function ruleValues(): object {
  const levels = ['error', 'warning', 'info', 'off'];
  const properties = Object.entries(catalogue).map(([id, { severity, summary }]) => [
    id,
    { type: 'string', enum: levels, default: severity, markdownDescription: summary },
  ]);
  return { properties: Object.fromEntries(properties) as object, additionalProperties: false };
}
