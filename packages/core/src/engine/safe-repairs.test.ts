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
  const strays = ['EOF', '$ kubectl apply -f -', '-- More --', ':wq', 'Output: done', '"""', '```'];
  it.each(endings.flatMap((ending) => strays.map((stray) => [stray, ending])))(
    '%j after %j is not taken in',
    (stray, ending) => expectReportedAndLeft(`${set(ending)}${stray}\n`),
  );

  it('differs from an item that has only lost its dash', () => {
    const right = set('command:\n  - /bin/meter\n  - once\n  - quiet');
    expect(fixed(right.replace('- once', 'once'))).toBe(right);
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
    ['ytt', `#@ load("@ytt:data", "data")\n${misspelt}`],
    ['Maven', set('workingDir: @project.dir@\nimagePullPolicy: always')],
  ])('is left as it is: %s', (_, text) => expectReportedAndLeft(text));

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
