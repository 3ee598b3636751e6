// The start of the single executable, beside that of npm's package on the same Node.
import { join } from 'node:path';
import { bin } from '../../package.json';
import { projectRoot } from '../harness/plugin.js';
import { linkNames, packageBinary } from '../harness/release.js';
import type { Options, Row } from './rows.js';
import { timeInTurns } from './usage.js';

/** Short runs vary more. */
const runsPerRound = 8;
const example = join(projectRoot, 'examples/storefront.yaml');
const starts = [
  ['One clean file', 'kubectl-yurt', ['validate', example], /no problems/],
  ['A completion', 'kubectl_complete-yurt', ['val'], /^validate\t/],
  ['Loading the language server', 'yurt-language-server', ['--version'], /^\d+\.\d+/],
] as const;

export async function measureBinary({ rounds, scratch }: Options): Promise<Row[]> {
  await packageBinary(scratch);
  linkNames(join(scratch, 'kubectl-yurt'), join(scratch, 'bin'));
  const rows: Row[] = [];
  for (const [work, name, args, expected] of starts) {
    const jobs = {
      binary: { command: [join(scratch, 'bin', name), ...args], expected },
      npm: { command: [process.execPath, join(projectRoot, bin[name]), ...args], expected },
    };
    const { binary, npm } = await timeInTurns(jobs, rounds * runsPerRound);
    const row = (label: string, ours: number, figure: number): Row => ({
      work: `${work}, ${label}`,
      unit: 'ms',
      ours: ours * 1000,
      against: { name: "npm's package", figure: figure * 1000 },
      bar: 1.1,
    });
    rows.push(row('wall', binary.wall, npm.wall), row('CPU', binary.cpu, npm.cpu));
  }
  return rows;
}
