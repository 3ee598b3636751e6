import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import { run } from '../harness/process.js';
import { findHelm } from '../harness/tools.js';
import type { Loose } from '../oracle/seeds.js';

/** One release of OpenYurt's manager, which somebody has built outside this project. */
export interface ManagerBuild {
  /** Its tag, such as `v1.6.1`. The charts do not know theirs. */
  readonly version: string;
  readonly binary: string;
  /** The folder of its Helm chart, with `crds/` in it. */
  readonly chart: string;
  /** The same release's YurtHub. Only its two traits need it. */
  readonly hub?: string;
}

/** Reads `PREFIX_VERSION`, `PREFIX_MANAGER`, `PREFIX_CHART` and `PREFIX_HUB`. */
export function buildFromEnvironment(prefix = 'YURT_UPSTREAM'): ManagerBuild {
  const read = (suffix: string): string => {
    const value = process.env[`${prefix}_${suffix}`];
    if (!value) throw new Error(`Set ${prefix}_${suffix}. See docs/contributing.md.`);
    return value;
  };
  const hub = process.env[`${prefix}_HUB`];
  return { version: read('VERSION'), binary: read('MANAGER'), chart: read('CHART'), hub };
}

export function objectsIn(yaml: string): Loose[] {
  return splitDocuments('', yaml).flatMap(({ text }) => readDocument(text).value ?? []);
}

/** What `helm install` would create, CRDs included, with every webhook at `url`. */
export async function renderChart(build: ManagerBuild, url: string): Promise<Loose[]> {
  const helm = findHelm();
  if (!helm) throw new Error('Helm not found. Put it on PATH, or install micromamba.');
  const { status, stdout, stderr } = await run(helm, [
    ...['template', isAppManager(build) ? 'yurt-app-manager' : 'yurt-manager', build.chart],
    ...['--namespace=kube-system', '--include-crds', '--no-hooks'],
    `--set=image.tag=${build.version}`,
  ]);
  if (status !== 0) throw new Error(stderr);
  const objects = objectsIn(stdout);
  // That chart leaves this to a job.
  if (isAppManager(build)) {
    const webhook = { conversionReviewVersions: ['v1beta1'], clientConfig: {} };
    const pools = objects.find(({ spec }) => spec?.names?.kind === 'NodePool');
    pools.spec.conversion = { strategy: 'Webhook', webhook };
  }
  for (const hook of objects.flatMap(hooksOf)) {
    hook.clientConfig = { url: url + (hook.clientConfig.service?.path ?? '/convert') };
  }
  return objects;
}

/** The admission webhooks of a configuration, or the conversion webhook of a CRD. */
export function hooksOf(object: Loose): Loose[] {
  return object.webhooks ?? [object.spec?.conversion?.webhook ?? []].flat();
}

/** Before OpenYurt 1.3, the manager was a program of its own, with other flags. */
export function isAppManager({ version }: Pick<ManagerBuild, 'version'>): boolean {
  return version.startsWith('v0.');
}
