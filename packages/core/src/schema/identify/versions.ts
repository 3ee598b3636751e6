import {
  type KubernetesMinor,
  newestKubernetes,
  oldestKubernetes,
  releaseNamed,
  type Runtime,
  runtimes,
} from '@yurt-toolkit/schemas';
import { joinWords, quote, type Settings, UserError } from '../../model/index.js';

const versionNumber = /^v?(\d+)\.(\d+)(?:\.\d+(?:[-+][\w.+-]+)?)?$/;

/** Reads `1.6`, `1.6.0`, `v1.6.1`, `embedded` or `auto`. */
export function parseOpenYurtVersion(text: string): Settings['openyurt'] {
  if (text === 'auto' || text === 'embedded') return text;
  const release = versionNumber.test(text) ? releaseNamed(text) : undefined;
  if (release !== undefined) return release;
  const choices = joinWords([...runtimes, 'auto'], 'or');
  throw new UserError(`${quote(text)} is not a known OpenYurt version. Use ${choices}.`);
}

/** Reads `1.30`, `1.30.3` or `v1.30.3+k3s1`. It may be newer than the newest that we know. */
export function parseKubernetesVersion(text: string): KubernetesMinor {
  const [, major, minorText] = versionNumber.exec(text) ?? [];
  const minor = Number(minorText);
  if (major === '1' && minor >= oldestKubernetes && minor < 100) return minor;
  throw new UserError(
    `${quote(text)} is not a known Kubernetes version. ` +
      `Use one from 1.${oldestKubernetes} to 1.${newestKubernetes}, or a newer one.`,
  );
}

/** Reads the value of a flag such as `--to`, for which `auto` would name nothing. */
export function parseRuntime(flag: string, text: string): Runtime {
  try {
    const runtime = parseOpenYurtVersion(text);
    if (runtime !== 'auto') return runtime;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  throw new UserError(`${flag} takes ${joinWords(runtimes, 'or')}, not ${quote(text)}.`);
}
