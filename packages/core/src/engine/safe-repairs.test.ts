// A repair never changes what a file means to whoever else reads it.
import { describe, expect, it } from 'vitest';
import { check, fixed, migrated } from '../testing/index.js';

const set = (container: string, replicas = '1') => `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: meter
spec:
  pools:
    - harbour
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: meter
        spec:
          replicas: ${replicas}
          selector:
            matchLabels:
              app: meter
          template:
            metadata:
              labels:
                app: meter
            spec:
              containers:
                - name: main
                  image: meter:1.4.0
${container.replaceAll(/^/gm, ' '.repeat(18))}
`;
const misspelt = set('imagePullPolicy: always');

function expectReportedAndLeft(text: string) {
  expect(check(text).filter(({ severity }) => severity === 'error')).not.toEqual([]);
  expect(fixed(text)).toBe(text);
}

describe('a line that was pasted by mistake', () => {
  const endings = [
    'command:\n  - /bin/meter\n  - --once',
    'command:\n- /bin/meter',
    'command:\n  - |\n    meter --once',
    'args:',
    'env:\n  - name: A\n    value: b',
  ];
  const strays = [
    'EOF',
    '$ kubectl apply -f -',
    '-- More --',
    ':wq',
    'Output: done',
    '"""',
    '```',
    '- Apply it',
    '- done',
    '- Note: later',
  ];
  it.each(endings.flatMap((ending) => strays.map((stray) => [stray, ending])))(
    '%j after %j is not taken in',
    (stray, ending) => expectReportedAndLeft(`${set(ending)}${stray}\n`),
  );

  const indented = ['EOF', '-v', '-Apply it', 'kubectl apply', '- Note: later'];
  it.each(indented)('%j is not taken in where it lines up with a list', (stray) => {
    expectReportedAndLeft(set(`args:\n- --once\n${stray}`));
    expectReportedAndLeft(set(`args:\n- --once\n${stray}\ntty: true`));
    expectReportedAndLeft(set(`args:\n${stray}`));
  });

  it('is not taken in by moving it a little, or the list to it', () => {
    expectReportedAndLeft(set('args:\n  - --once\n- Apply it'));
  });

  it.each([
    ['a lost dash within the list', '- once', 'once'],
    ["the lost dash of a list's only item", '- harbour', 'harbour'],
    ['a word that has slipped', ' - quiet', '- quiet'],
    ['words that have slipped within the list', '  - a b', '- a b'],
  ])('differs from %s', (_, from, to) => {
    const right = set('command:\n  - /bin/meter\n  - once\n  - a b\n  - quiet');
    expect(fixed(right.replace(from, to))).toBe(right);
  });
});

describe('a mistake within a line', () => {
  const right = set('args:\n- a\n- b\nimagePullPolicy: Always\nenv:\n- name: A\n  value: a');

  it.each([
    ['- harbour', '-\u00A0harbour', 'pasted-character'],
    ['- a', '-\u00A0a', 'pasted-character'],
    ['- b', '– b', 'pasted-character'],
    ['name: main', 'name:main', 'yaml-syntax'],
    ['name: A', 'name:A', 'yaml-syntax'],
    ['Policy: Always', 'Policy:Always', 'yaml-syntax'],
  ])('%j as %j is repaired there, and no line is moved', (from, to, rule) => {
    const wrong = right.replace(from, to);
    expect(check(wrong).filter(({ severity }) => severity !== 'info')).toMatchObject([{ rule }]);
    expect(fixed(wrong)).toBe(right);
  });

  it.each([
    ['name: main', 'name main'],
    ['matchLabels:\n              app: meter', 'matchLabels:{app: meter}'],
  ])('%j as %j is not hidden by a move', (from, to) => {
    expectReportedAndLeft(right.replace(from, to));
  });
});

describe("another tool's file", () => {
  const sops = 'sops:\n  mac: ENC[AES256_GCM,data:YQ==,type:str]\n';

  it('would be repaired if it were plain', () => {
    expect(fixed(misspelt)).toBe(set('imagePullPolicy: Always'));
  });

  it.each([
    ['SOPS', misspelt + sops],
    ['SOPS, in another document', `${misspelt}---\napiVersion: v1\nkind: Secret\n${sops}`],
    ['Jinja', set('args: {{ meter_args | to_json }}', '{{ meter_count }}')],
    ['Jinja, in another document', `${misspelt}---\n{% if a %}\nb: 1\n{% endif %}\n`],
    ['Ansible, by its header', `# {{ ansible_managed }}\n${misspelt}`],
    ['Helm', set('imagePullPolicy: always', '{{ .Values.replicas }}')],
    ['ERB', set('imagePullPolicy: always', '<%= count %>')],
    ['ytt', `#@ load("@ytt:data", "data")\n${set('imagePulPolicy: Always')}`],
    ['Maven', set('workingDir: @project.dir@\nimagePullPolicy: always')],
  ])('is left as it is: %s', (_, text) => expectReportedAndLeft(text));

  it.each([
    [misspelt + sops, 'because SOPS has signed the file. Edit it with "sops".'],
    [`#@ load("@ytt:data", "data")\n${set('imagePulPolicy: Always')}`, 'is a template'],
  ])('says why its repair is withheld: %#', (text, reason) => {
    const errors = check(text).filter(({ severity }) => severity === 'error');
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
  });

  it('keeps its "sops" block where nothing decrypts it', () => {
    const findings = check(set('tty: true') + sops, { literal: true });
    expect(findings.find(({ path }) => path === 'sops')?.message).toMatch(
      /SOPS needs it[^]*decrypt/,
    );
  });

  it('is not migrated either', () => {
    const text = `${set('imagePullPolicy: Always')}---\napiVersion: v1\nkind: Secret\n${sops}`;
    const { after, diagnostics } = migrated(text, '1.4');
    expect(after).toBe(text);
    expect(diagnostics.map(({ message }) => message).join()).toContain('SOPS has signed');
  });

  it('is not one whose strings hold braces for the application', () => {
    const args = 'args: ["--format={{ .Name }}"]\nimagePullPolicy: ';
    expect(fixed(set(`${args}always`))).toBe(set(`${args}Always`));
  });
});
