import { resolve } from 'node:path';
import { type ClusterClient, isOurs, resourceOf } from '@yurt-toolkit/cluster';
import { displayName } from '@yurt-toolkit/cluster/apply';
import {
  checkPlan,
  type Crd,
  dryRunOnServer,
  type InstallPlan,
  type InstallResult,
  mayReconcile,
  planInstall,
  predictInstall,
  runInstall,
  signOf,
} from '@yurt-toolkit/cluster/install';
import { contentOf } from '@yurt-toolkit/core/live';
import { count, UserError } from '@yurt-toolkit/core/model';
import { buildCrds, buildPlanCrds } from '@yurt-toolkit/schemas/crds';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { runOnCluster } from '../cluster/connect.js';
import { dryRunSuffixes } from '../definitions/cluster-options.js';
import type { InstallOptions } from '../definitions/install.js';
import { readCrdFiles } from '../install/crd-files.js';
import { printObjects } from '../reporters/index.js';
import {
  print,
  printError,
  printNote,
  printWarning,
  sanitize,
  stderr,
  stdout,
} from '../terminal/index.js';

export async function run(paths: string[], options: InstallOptions): Promise<ExitStatus> {
  const { dryRun = 'none', upgrade = false, output } = options;
  const hasFiles = paths.length > 0 || (options.filename ?? options.kustomize) !== undefined;
  checkFlags(options, hasFiles);
  const crds = hasFiles ? await readCrdFiles(paths, options) : ownCrds(options);
  const onlyCreates = !upgrade && options.conversion;
  if (dryRun === 'client' && output && onlyCreates) {
    await printObjects(crds, output);
    return exitStatus.success;
  }
  return runOnCluster(options, async (client) => {
    const plan = await prepare(client, crds, options);
    const status = await carryOut(client, plan, options);
    if (options.conversion) adviseAfterInstall(plan, hasFiles);
    const printable = plan.changes.map(({ crd }) => contentOf(crd));
    if (output) await printObjects(printable, output);
    return status;
  });
}

/** Plans have one version, so taking the conversion away need not touch them, nor have the right to. */
function ownCrds({ conversion, upgrade }: InstallOptions): Crd[] {
  return conversion || upgrade ? [...buildCrds(), ...buildPlanCrds()] : buildCrds();
}

function checkFlags(options: InstallOptions, hasFiles: boolean): void {
  const isUpgrade = options.upgrade === true || !options.conversion;
  if (!isUpgrade && (options.backup !== undefined || options.allowDataLoss)) {
    const flag = options.backup === undefined ? '--allow-data-loss' : '--backup';
    throw new UserError(`${flag} is for an upgrade. Add --upgrade, or leave it out.`);
  }
  if (!options.conversion && hasFiles) {
    throw new UserError('--no-conversion is for our own CRDs only. Leave out the files.');
  }
}

/** All that may refuse the command comes before its first write. */
async function prepare(
  client: ClusterClient,
  crds: readonly Crd[],
  options: InstallOptions,
): Promise<InstallPlan> {
  const time = new Date().toISOString().replaceAll(/[-:.]/g, '');
  const plan = await planInstall(client, {
    crds,
    upgrade: options.upgrade ?? false,
    dropConversion: !options.conversion,
    allowDataLoss: options.allowDataLoss ?? false,
    backupFile: options.backup === undefined ? undefined : resolve(options.backup),
    defaultBackupFile: resolve(`yurt-backup-${time}.json`),
  });
  await checkPlan(client, plan);
  if (options.dryRun !== 'client') await dryRunOnServer(client, plan);
  return plan;
}

async function carryOut(
  client: ClusterClient,
  plan: InstallPlan,
  { dryRun = 'none', output }: InstallOptions,
): Promise<ExitStatus> {
  const listener = { note: printNote, warn: printWarning };
  const results = dryRun === 'none' ? runInstall(client, plan, listener) : predictInstall(plan);
  let status: ExitStatus = exitStatus.success;
  try {
    for await (const result of results) {
      const line = sanitize(describe(result)) + dryRunSuffixes[dryRun];
      await print(`${line}\n`, output ? stderr : stdout);
      if (result.heldBy) explainHold(result);
      if (result.heldBy === 'losses') status = exitStatus.refused;
    }
  } catch (error) {
    if (plan.backup.files.length > 0) {
      printNote(
        `The upgrade is unfinished. Keep ${plan.backup.path}, and run this again to resume.`,
      );
    }
    throw error;
  }
  return status;
}

function describe({ object, outcome, rewritten }: InstallResult): string {
  const detail = rewritten ? ` (${count(rewritten, 'object')} rewritten)` : '';
  return `${displayName(object, object.metadata.name)} ${outcome}${detail}`;
}

function explainHold({ object, heldBy }: InstallResult): void {
  const state = `${object.metadata.name} serves its new version, but stores the old one`;
  if (heldBy === 'webhook') {
    printWarning(
      `${state} until its conversion webhook answers. Upgrade the manager, then run this again.`,
    );
  } else {
    printError(
      `${state}, since converting would lose data. Rewrite their manifests with "kubectl yurt migrate", run this again with --allow-data-loss, and then apply them.`,
    );
  }
}

function adviseAfterInstall({ request, changes, upstream }: InstallPlan, hasFiles: boolean): void {
  const left = changes.filter(({ action }) => action === 'leave');
  const sign = signOf(upstream);
  if (sign && !hasFiles && left.some(({ crd }) => !isOurs(crd))) {
    printNote(`OpenYurt's CRDs were left alone, since its manager is installed (${sign}).`);
  } else if (!request.upgrade && left.some(({ crd }) => hasFiles || !isOurs(crd))) {
    printNote('Existing CRDs were left alone. Add --upgrade to replace them safely.');
  }
  const created = changes.filter(({ action, crd }) => action === 'create' && isOurs(crd));
  if (sign && created.some(({ crd }) => mayReconcile(upstream, resourceOf(crd).kind))) {
    printWarning(
      `OpenYurt's manager is installed (${sign}), and our CRDs may lack versions that it needs. Run "kubectl yurt doctor" to see.`,
    );
  }
}
