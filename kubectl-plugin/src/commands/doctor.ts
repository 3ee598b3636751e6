import { type Diagnosis, diagnoseCluster } from '@yurt-toolkit/cluster/doctor';
import { count } from '@yurt-toolkit/core/model';
import { parseRuntime } from '@yurt-toolkit/core/schema';
import { clusterTarget, withCluster } from '../cluster/connect.js';
import type { DoctorOptions } from '../definitions/doctor.js';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { toJson } from '../reporters/json-list.js';
import { colours, print, printWarning, sanitize, withProgress } from '../terminal/index.js';

export function run(_args: string[], options: DoctorOptions): Promise<ExitStatus> {
  const upgradeTo =
    options.upgradeTo === undefined ? undefined : parseRuntime('--upgrade-to', options.upgradeTo);
  return withCluster(options, async (client) => {
    const { settings, doubt } = await clusterTarget(client, options);
    const diagnosis = await withProgress(
      'Examining the cluster',
      diagnoseCluster(client, { settings, doubt }, upgradeTo),
    );
    if (options.output === 'json') {
      const { openyurt, openyurtByKind, kubernetes } = settings;
      const target = { openyurt, openyurtByKind, kubernetes: `1.${kubernetes}` };
      await print(toJson({ target, ...diagnosis }));
    } else {
      await printDiagnosis(diagnosis);
    }
    const isClear = diagnosis.problems.length === 0 && diagnosis.unchecked.length === 0;
    return isClear ? exitStatus.success : exitStatus.refused;
  });
}

async function printDiagnosis({ problems, unchecked, summary }: Diagnosis): Promise<void> {
  const { bold, dim, red, green } = colours;
  for (const { subject, reason } of unchecked) printWarning(`Not checked: ${subject}. ${reason}`);
  for (const { id, subject, message, repair } of problems) {
    const heading = `${bold(sanitize(subject))} ${dim(`[${id}]`)}`;
    await print(`${heading}\n  ${sanitize(message)}\n  Repair: ${sanitize(repair)}\n\n`);
  }
  const seen = `${count(summary.crds, 'CRD')} and ${count(summary.objects, 'object')}`;
  const gaps = `${count(unchecked.length, 'part')} not checked`;
  if (problems.length > 0) {
    const scope = unchecked.length > 0 ? `${seen}; ${gaps}` : seen;
    await print(`${red(count(problems.length, 'problem'))} found (${scope}).\n`);
  } else if (unchecked.length > 0) {
    await print(
      `${red('The check is incomplete')}: ${gaps}. What could be read is in order (${seen}).\n`,
    );
  } else {
    await print(`${green('No problems')} found (${seen}).\n`);
  }
}
