// Measures the language server beside yaml-language-server, through the same client.
//   npx tsx test/benchmarks/language-server.ts [--peer PROGRAM] [--runs 5]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { Editor, serverFile } from '../language-server/editor.js';

const { values } = parseArgs({
  options: { peer: { type: 'string' }, runs: { type: 'string', default: '5' } },
});
const documents = 90;
const editsPerRun = 10;
const workspaceFiles = 1000;

/** 55 lines. */
function appSet(name: string): string {
  const variables = Array.from(
    { length: 9 },
    (_, n) => `                    - name: SETTING_${n}\n                      value: "${n}"\n`,
  );
  return `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: ${name}
spec:
  revisionHistoryLimit: 5
  pools:
    - hamburg
    - lyon
    - porto
  workload:
    workloadTweaks:
      - pools:
          - lyon
        tweaks:
          replicas: 3
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: ${name}
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: ${name}
          template:
            metadata:
              labels:
                app: ${name}
            spec:
              containers:
                - name: main
                  image: nginx:1.27
                  ports:
                    - containerPort: 80
                  env:
${variables.join('')}`;
}

const large = Array.from({ length: documents }, (_, n) => appSet(`app-${n}`)).join('---\n');
const limitLine = (documents / 2) * appSet('a').split('\n').length + 5;
/** A mistake that both servers report, so that an answer shows that the work was done. */
const small = appSet('app').replace('revisionHistoryLimit: 5', 'revisionHistoryLimit: x');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'yurt-benchmark-')));
const [empty, crowded] = [join(scratch, 'empty'), join(scratch, 'crowded')];

function prepare(): void {
  mkdirSync(empty);
  for (let n = 0; n < workspaceFiles; n++) {
    const folder = join(crowded, `team-${n % 50}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `app-${n}.yaml`), appSet(`app-${n}`));
  }
  const crd = buildCrds({}).find(({ spec }) => spec.names.kind === 'YurtAppSet')!;
  const { schema } = crd.spec.versions.find(({ name }) => name === 'v1beta1')!;
  writeFileSync(join(scratch, 'schema.json'), JSON.stringify(schema.openAPIV3Schema));
}

/** The peer gets the CRD's schema from a local file, and has its online stores turned off. */
async function start(command: readonly string[], folder: string): Promise<Editor> {
  const editor = new Editor(folder, command);
  editor.settings.yaml = {
    validate: true,
    completion: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    schemas: { [pathToFileURL(join(scratch, 'schema.json')).href]: '*.yaml' },
  };
  return editor.initialize();
}

async function timed(what: string, work: () => Promise<boolean>): Promise<number> {
  const begin = performance.now();
  if (!(await work())) throw new Error(`A server gave the wrong answer: ${what}.`);
  return performance.now() - begin;
}

async function firstDiagnostics(command: readonly string[], folder: string): Promise<number> {
  let editor: Editor | undefined;
  try {
    return await timed('first diagnostics', async () => {
      editor = await start(command, folder);
      return (await editor.show('open.yaml', small)).length > 0;
    });
  } finally {
    await editor?.stop();
  }
}

async function editing(command: readonly string[]) {
  const editor = await start(command, empty);
  const at = (character: number) => ({ line: limitLine, character });
  const type = (text: string) =>
    editor.change('large.yaml', [{ range: { start: at(24), end: at(99) }, text }]);
  const [edits, completions]: number[][] = [[], []];
  try {
    await editor.show('large.yaml', large);
    for (let n = 0; n < editsPerRun; n++) {
      await sleep(300);
      const isWrong = n % 2 === 0;
      edits.push(
        await timed(
          'diagnostics',
          async () => (await type(isWrong ? `x${n}` : `${n}`)).length > 0 === isWrong,
        ),
      );
    }
    for (let n = 0; n < editsPerRun; n++) {
      await sleep(300);
      // A new line under `spec`, and at once the request, as an editor sends them.
      const end = { line: limitLine + (n === 0 ? 0 : 1), character: 99 };
      const diagnosed = editor.change('large.yaml', [
        { range: { start: at(24), end }, text: `${n}\n  ` },
      ]);
      completions.push(
        await timed('completion', async () => {
          const position = { line: limitLine + 1, character: 2 };
          const { items } = await editor.ask('completion', 'large.yaml', { position });
          return items.some(({ label }) => label === 'nodepoolSelector');
        }),
      );
      await diagnosed;
    }
    const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(editor.process.pid)]);
    return {
      edit: median(edits),
      completion: median(completions),
      memory: Number(kibibytes) / 1024,
    };
  } finally {
    await editor.stop();
  }
}

async function measure(command: readonly string[]) {
  const first = await firstDiagnostics(command, empty);
  return { first, crowded: await firstDiagnostics(command, crowded), ...(await editing(command)) };
}

function median(numbers: readonly number[]): number {
  return numbers.toSorted((left, right) => left - right)[numbers.length >> 1]!;
}

const rows = [
  ['first', 'Start to first diagnostics, ms', 0.25],
  ['crowded', `The same among ${workspaceFiles} files, ms`, 0.25],
  ['edit', `Diagnostics after an edit in ${large.split('\n').length} lines, ms`, 0.1],
  ['completion', 'Completion after an edit there, ms', 0.25],
  ['memory', 'Resident memory afterwards, MiB', 1],
] as const;

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'yaml-language-server'));
const peer = (values.peer ? [values.peer] : onPath).find((program) => existsSync(program));
if (peer === undefined) {
  console.log(
    'yaml-language-server is absent, so there is no comparison. Put it on PATH, or give --peer.',
  );
}

try {
  prepare();
  const [ours, theirs]: Awaited<ReturnType<typeof measure>>[][] = [[], []];
  for (let run = 0; run < Number(values.runs); run++) {
    ours.push(await measure([process.execPath, serverFile]));
    if (peer !== undefined) theirs.push(await measure([peer]));
  }
  const table = rows.map(([key, label, bar]) => {
    const [own, other] = [ours, theirs].map((runs) => median(runs.map((run) => run[key])));
    const beside = peer && {
      peer: +other.toFixed(1),
      ratio: +(own / other).toFixed(2),
      bar,
      holds: own / other <= bar,
    };
    return [label, { ours: +own.toFixed(1), ...beside }];
  });
  console.table(Object.fromEntries(table));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
