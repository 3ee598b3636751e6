import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, yurt } from '../harness/plugin.js';

const till = (site: string, replicas = 1) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: till-${site}}
spec:
  replicas: ${replicas} # for ${site}
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec:
      containers:
        - name: till
          image: till:1
`;
const files = {
  'shops.csv': '\ufeffname;size\r\nlyon;large\r\n;\r\n007;small\r\n',
  'lyon.yaml': till('lyon'),
  '007.yaml': till('007', 3),
};
const run = (line: string, cwd: string, input?: string) => yurt(line.split(' '), { cwd, input });

test.each(['auto', '1.4', '1.6', 'embedded'])(
  'what create prints is strictly valid for %s',
  async (release) => {
    const cwd = folderWith({ ...files, '.yurt.yaml': `openyurtVersion: "${release}"\n` });
    const printed = [
      await run('create nodepools --from-csv shops.csv', cwd),
      await run('create nodepool central --type Cloud -l site=dc', cwd),
      await run('create yurtappset web --image nginx:1.28 --port 80 --pools lyon,central', cwd),
      await run('create yurtappset till --from lyon.yaml 007.yaml', cwd),
    ];
    const all = printed.map(({ stdout }) => stdout).join('---\n');
    expect(await run('validate --strict -', cwd, all)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Checked 5 resources'),
    });
  },
);

test.each([
  ['create nodepools --from-csv bad.csv', 1, 'bad.csv:3: The name "Le Mans"'],
  ['create nodepools --from-csv latin.csv', 2, 'latin.csv:2: This text is not UTF-8'],
  ['create nodepool a --labels=b', 2, 'Write "b" as KEY=VALUE'],
  ['create yurtappset a --from typo.yaml --pools a', 1, 'typo.yaml:12:11: error: "imgae"'],
  ['create yurtappset a --image nginx --selector a>1', 2, 'is no selector'],
  ['set image till=till:2', 2, 'Name the set'],
  ['set image till=till:2 -f lyon.yaml', 2, 'The input has no YurtAppSet'],
  ['set replicas 2 -f lyon.yaml --pool=', 2, 'To change all pools, leave it out'],
  ['set replicas deploy/till 2', 2, 'names no set'],
])('%s prints nothing, and says why', async (line, status, words) => {
  const cwd = folderWith({
    ...files,
    'bad.csv': 'name\nlyon\nLe Mans\n',
    'latin.csv': Buffer.from('name,city\nsete,Sète\n', 'latin1'),
    'typo.yaml': till('a').replace('image', 'imgae'),
  });
  const stderr = expect.stringContaining(words);
  expect(await run(line, cwd)).toMatchObject({ status, stdout: '', stderr });
});

test('set edits one set of a file in place, and undoes it to the byte', async () => {
  const sets = await Promise.all(
    ['till', 'other'].map((name) =>
      run(`create yurtappset ${name} --from - --pools lyon,porto`, folderWith(), till('lyon')),
    ),
  );
  const original = `\ufeff${sets.map(({ stdout }) => stdout).join('---\n')}`.replaceAll(
    '\n',
    '\r\n',
  );
  const cwd = folderWith({ 'sets.yaml': original });
  const text = () => readFileSync(join(cwd, 'sets.yaml'), 'utf8');
  const set = (words: string) => run(`set ${words} -f sets.yaml --openyurt-version=embedded`, cwd);

  expect((await set('replicas 2')).stderr).toContain('several sets');
  expect((await set('image yas/till till=till:2 --dry-run')).stdout).toContain('till:2');
  expect(text()).toBe(original);
  expect((await set('image yas/till till=till:2 --pool lyon')).stdout).toBe(
    'yurtappset.apps.openyurt.io/till updated in sets.yaml\n  The pods restart in 1 of 2 pools: "lyon".\n',
  );
  expect(text().match(/targetImage: till:2\r\n/g)).toHaveLength(1);
  await set('image till=till:1');
  expect(text()).toBe(original);
});

test.each([
  ['yas', 'yurtappset', 'web --image=nginx:1.28 --pools lyon'],
  ['yurtappsets.apps.openyurt.io', 'yurtappset', 'web --image nginx:1.28 --pools lyon'],
  ['np', 'nodepool', 'lyon -o=json'],
  ['NodePool', 'nodepool', 'lyon'],
])('takes %s for %s, as kubectl does', async (typed, kind, rest) => {
  const cwd = folderWith({});
  const { stdout } = await run(`create ${kind} ${rest}`, cwd);
  expect(stdout).toContain('apps.openyurt.io');
  expect(await run(`create ${typed} ${rest}`, cwd)).toMatchObject({ status: 0, stdout });
});

test('names a kind that it cannot create as it was typed', async () => {
  const { status, stderr } = await run('create yad web', folderWith({}));
  expect([status, stderr]).toEqual([2, expect.stringContaining("unknown command 'yad'")]);
});
