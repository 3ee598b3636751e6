import { type Diagnosis, diagnoseCluster } from '@yurt-toolkit/cluster/doctor';
import { count } from '@yurt-toolkit/core/model';
import { clusterSettings, withCluster } from '../cluster/connect.js';
import type { DoctorOptions } from '../definitions/doctor.js';
import { type ExitStatus, exitStatus } from '../frame/exit-status.js';
import { parseRuntime } from '../frame/runtime.js';
import {
  coloursFor,
  harmless,
  harmlessLines,
  print,
  printWarning,
  stdout,
  withProgress,
} from '../terminal/index.js';

export function run(_args: string[], options: DoctorOptions): Promise<ExitStatus> {
  const upgradeTo =
    options.upgradeTo === undefined ? undefined : parseRuntime('--upgrade-to', options.upgradeTo);
  return withCluster(options, async (client) => {
    const settings = await clusterSettings(client, options);
    const diagnosis = await withProgress(
      'Examining the cluster',
      diagnoseCluster(client, settings, upgradeTo),
    );
    if (options.output === 'json') {
      const target = { openyurt: settings.openyurt, kubernetes: `1.${settings.kubernetes}` };
      await print(`${harmlessLines(JSON.stringify({ target, ...diagnosis }, null, 2))}\n`);
    } else {
      await printDiagnosis(diagnosis);
    }
    return diagnosis.problems.length > 0 ? exitStatus.refused : exitStatus.success;
  });
}

async function printDiagnosis({ problems, unchecked, summary }: Diagnosis): Promise<void> {
  const { bold, dim, red, green } = coloursFor(stdout);
  for (const { subject, reason } of unchecked) printWarning(`Not checked: ${subject}. ${reason}`);
  for (const { id, subject, message, repair } of problems) {
    const heading = `${bold(harmless(subject))} ${dim(`[${id}]`)}`;
    await print(`${heading}\n  ${harmless(message)}\n  Repair: ${harmless(repair)}\n\n`);
  }
  const verdict =
    problems.length > 0 ? red(count(problems.length, 'problem')) : green('No problems');
  const gaps = unchecked.length > 0 ? `; ${count(unchecked.length, 'part')} not checked` : '';
  const seen = `${count(summary.crds, 'CRD')} and ${count(summary.objects, 'object')}`;
  await print(`${verdict} found (${seen}${gaps}).\n`);
}
