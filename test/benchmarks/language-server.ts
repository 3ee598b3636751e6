// The language server beside yaml-language-server, through the same client.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { findKustomize } from '../harness/tools.js';
import { Editor, serverFile } from '../language-server/editor.js';
import { writePeerSchema } from './peer-schema.js';
import { median, type Options, type Row } from './rows.js';

const documents = 90;
const editsPerRun = 10;
const workspaceFiles = 1000;
const overlays = 300;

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

interface Server {
  readonly command: readonly string[];
  /** The file from which the peer takes the CRD's schema. */
  readonly schema: string;
}

const rows = [
  ['first', 'Start to first diagnostics', 'ms', 0.25],
  ['crowded', 'The same among 1,000 files', 'ms', 0.25],
  ['edit', 'Diagnostics after an edit in 5,040 lines', 'ms', 0.1],
  ['base', 'The same in a base that 300 overlays share', 'ms', 0.1],
  ['completion', 'Completion after an edit in 5,040 lines', 'ms', 0.25],
  ['memory', 'Memory afterwards', 'MiB', 1],
] as const;

export async function measureLanguageServer({
  rounds,
  scratch,
  findPeer,
}: Options): Promise<Row[]> {
  const [empty, crowded] = [join(scratch, 'empty'), join(scratch, 'crowded')];
  mkdirSync(empty);
  for (let n = 0; n < workspaceFiles; n++) {
    const folder = join(crowded, `team-${n % 50}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `app-${n}.yaml`), appSet(`app-${n}`));
  }
  const shared = writeOverlays(join(scratch, 'overlays'));
  const schema = writePeerSchema(scratch);
  const measure = async (...command: string[]) => ({
    first: await firstDiagnostics({ command, schema }, empty),
    crowded: await firstDiagnostics({ command, schema }, crowded),
    base: await editingBase({ command, schema }, shared),
    ...(await editing({ command, schema }, empty)),
  });

  const peer = findPeer('yaml-language-server');
  const [ours, theirs]: Awaited<ReturnType<typeof measure>>[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    ours.push(await measure(process.execPath, serverFile));
    if (peer !== undefined) theirs.push(await measure(peer));
  }
  return rows.map(([key, work, unit, bar]) => {
    const [own, figure] = [ours, theirs].map((runs) => median(runs.map((run) => run[key])));
    return { work, unit, ours: own, against: { name: 'yaml-language-server', figure }, bar };
  });
}

/** The peer has its online stores turned off. */
async function start(
  { command, schema }: Server,
  folder: string,
  tools: string[] = [],
): Promise<Editor> {
  const PATH = [...tools, process.env.PATH].join(delimiter);
  const editor = new Editor(folder, command, { ...process.env, PATH });
  editor.settings.yaml = {
    validate: true,
    completion: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    schemas: { [pathToFileURL(schema).href]: '*.yaml' },
  };
  return editor.initialize({ initializationOptions: { trusted: true } });
}

async function timed(what: string, work: () => Promise<boolean>): Promise<number> {
  const begin = performance.now();
  if (!(await work())) throw new Error(`A server gave the wrong answer: ${what}.`);
  return performance.now() - begin;
}

async function firstDiagnostics(server: Server, folder: string): Promise<number> {
  let editor: Editor | undefined;
  try {
    return await timed('first diagnostics', async () => {
      editor = await start(server, folder);
      return (await editor.show('open.yaml', small)).length > 0;
    });
  } finally {
    await editor?.stop();
  }
}

const pool = (name: string) =>
  `apiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata:\n  name: ${name}\nspec:\n  type: Edge\n`;

function writeOverlays(folder: string): string {
  const files: Record<string, string> = {
    '.git/HEAD': '',
    'base/app.yaml': appSet('app'),
    'base/kustomization.yaml': 'resources: [app.yaml]\n',
  };
  for (let n = 0; n < overlays; n++) {
    const site = `sites/site-${n}`;
    files[`${site}/pools.yaml`] = ['hamburg', 'lyon', 'porto'].map(pool).join('---\n');
    files[`${site}/replicas.yaml`] = `- op: replace
  path: /spec/workload/workloadTemplate/deploymentTemplate/spec/replicas
  value: ${n % 5}
`;
    files[`${site}/kustomization.yaml`] = `namespace: site-${n}
resources: [../../base, pools.yaml]
patches: [{path: replicas.yaml, target: {kind: YurtAppSet}}]
`;
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The pauses differ, so that edits arrive at each stage of the work that a pause starts. */
async function editingBase(server: Server, folder: string): Promise<number> {
  const kustomize = findKustomize();
  if (kustomize === undefined) throw new Error('This needs kustomize. Put it on PATH.');
  const editor = await start(server, folder, [dirname(kustomize)]);
  const edits: number[] = [];
  try {
    await editor.show('base/app.yaml');
    for (let n = 0; n < editsPerRun; n++) {
      await sleep(300 + 100 * n);
      const isWrong = n % 2 === 0;
      const text = appSet('app').replace('Limit: 5', `Limit: ${isWrong ? 'x' : ''}${n}`);
      const hasError = async () =>
        (await editor.show('base/app.yaml', text)).some(({ range }) => range.start.line === 5);
      edits.push(await timed('diagnostics', async () => (await hasError()) === isWrong));
    }
    return median(edits);
  } finally {
    await editor.stop();
  }
}

async function editing(server: Server, folder: string) {
  const editor = await start(server, folder);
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
