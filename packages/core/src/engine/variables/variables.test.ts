import { describe, expect, it } from 'vitest';
import { filesOf, readRuleFixtures } from '../../../../../scripts/rule-fixtures.js';
import { holdsVariable } from '../../model/index.js';
import { parseKubernetesVersion, parseOpenYurtVersion } from '../../schema/index.js';
import { check, fixed, problems as allProblems } from '../../testing/index.js';

/** As where something is known to fill the variables in. */
const problems: typeof allProblems = (text, options) =>
  allProblems(text, options).filter((found) => !found.endsWith('undeclared-variable'));

/** The text once for each line that ends in a scalar, with a variable in the scalar's place. */
function withVariables(text: string): { line: number; text: string }[] {
  const lines = text.split('\n');
  return lines.flatMap((written, index) => {
    const scalar = /^(\s*(?:- )?[\w./-]+: |\s*- )(?:[^\s{[|>&*#]\S*(?<!:))$/.exec(written);
    if (!scalar || /^\s*(- )?(apiVersion|kind):/.test(written)) return [];
    return { line: index + 1, text: lines.with(index, `${scalar[1]}\${VALUE}`).join('\n') };
  });
}

/** The text once for each list or map, with a variable in its place. */
function withWholeVariables(text: string): { line: number; text: string }[] {
  return [...text.matchAll(/^(?=( +)([\w./-]+:)((?:\n\1[ -].*)+))/gm)].map((match) => {
    const [, indent = '', key = '', block = ''] = match;
    const start = text.slice(0, match.index) + indent + key;
    const rest = text.slice(start.length + block.length);
    return { line: start.split('\n').length, text: `${start} \${ALL}${rest}` };
  });
}

it('a value of the wrong type hides no other error, and causes none', () => {
  const text = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: { name: web }
spec:
  pools: [porto]
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata: { labels: { app: web } }
        spec:
          replicas: several
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              containers:
                - { name: web, image: "nginx:1.27", ports: [{ containerPort: 80800 }] }
                - { name: log, image: "nginx:1.27", ports: [{ containerPort: http }] }
`;
  expect(problems(text)).toEqual([
    '11 error wrong-type',
    '17 error out-of-range',
    '18 error wrong-type',
  ]);
});

describe('with a variable for any one value of a rule’s example', () => {
  const fixtures = Object.entries(readRuleFixtures())
    .filter(([, { cluster, update, wrong }]) => !cluster && !update && filesOf(wrong).size === 0)
    .map(([rule, fixture]) => {
      const openyurt = parseOpenYurtVersion(fixture.openyurt ?? 'auto');
      const kubernetes = parseKubernetesVersion(fixture.kubernetes ?? '1.34');
      return { rule, ...fixture, options: { openyurt, kubernetes } };
    });

  it.each([withVariables, withWholeVariables])(
    'the right example stays silent',
    (vary) => {
      const noisy = fixtures.flatMap(({ rule, right, options }) =>
        vary(right).flatMap(({ line, text }) =>
          problems(text, options).map(
            (found) => `${rule}, ${text.split('\n')[line - 1]}: ${found}`,
          ),
        ),
      );
      // A policy that is itself unknown must not read as passed.
      expect(noisy.filter((found) => !found.endsWith('policy-not-evaluated'))).toEqual([]);
    },
    60_000,
  );
});

const set = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: web
spec:
  pools:
    - porto
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: 2
          selector:
            matchLabels:
              app: web
              tier: front
          template:
            metadata:
              labels:
                app: web
                tier: front
            spec:
              containers:
                - name: web
                  image: nginx
                  resources:
                    requests:
                      memory: 1Gi
                  volumeMounts:
                    - name: cache
                      mountPath: /cache
              volumes:
                - name: cache
                  emptyDir: {}
    workloadTweaks:
      - pools: [porto]
        tweaks:
          patches:
            - operation: replace
              path: /spec/replicas
              value: 3
`;

function edited(...edits: [from: string | RegExp, to: string][]): string {
  return edits.reduce((text, [from, to]) => {
    expect(text).toMatch(from);
    return text.replace(from, () => to);
  }, set);
}

const pool = (name: string, site: string) =>
  `---\napiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata:\n  name: ${name}\n  labels:\n    site: ${site}\nspec:\n  type: Edge\n`;

it.each([
  ['${A}', true],
  ['nginx:${TAG:=1.27}', true],
  ['${A:-${B}}', true],
  ['${A/x/y} ${#A}', true],
  ['${A^^}', true],
  ['$$${A}', true],
  ['$${A}', false],
  ['$A $(A) ${} ${1} ${{ a }}', false],
  ['${A:=open', false],
])('%s holds a variable: %s', (text, expected) => {
  expect(holdsVariable(text)).toBe(expected);
});

describe.each<[string, [string | RegExp, string]]>([
  ['a number', ['replicas: 2', 'replicas: ${REPLICAS:=2}']],
  ['a quoted number', ['replicas: 2', 'replicas: "${REPLICAS}"']],
  ['a name', ['name: web', 'name: web-${SITE}']],
  ['a pool', ['- porto', '- ${POOL}']],
  ['a quantity', ['1Gi', '${MEMORY}Mi']],
  ['a volume’s name', [/cache(?=\n +emptyDir)/, '${VOLUME}']],
  ['two pod labels', [/app: web\n {16}tier: front/, 'app: ${A}\n                tier: ${B}']],
  ['a label’s key', [/tier(?=: front\n +spec)/, '${KEY}']],
  ['a patch’s value', ['value: 3', 'value: ${N}']],
  ['a patch’s path', ['/spec/replicas', '/spec/${FIELD}']],
  ['a patch’s operation', ['operation: replace', 'operation: ${OPERATION}']],
])('a variable for %s', (_, variable) => {
  it('is silent, and left as it is', () => {
    const text = edited(variable);
    expect(problems(text)).toEqual([]);
    expect(fixed(text)).toBe(text);
  });

  it('hides no other mistake', () => {
    expect(problems(edited(variable, ['- name: web', '- name: Web']))).toEqual([
      '24 error invalid-name',
    ]);
    const misspelt = edited(variable, ['image:', 'imagee:']);
    expect(fixed(misspelt)).toBe(edited(variable));
  });

  it('is an error that names the variable, if taken literally', () => {
    const found = check(edited(variable), { literal: true });
    expect(found.map(({ message }) => message).join()).toContain('nothing has filled in');
  });
});

describe('a variable', () => {
  it('may stand for a whole list or map', () => {
    for (const key of [
      'pools',
      'requests',
      'resources',
      'volumes',
      'labels',
      'selector',
      'tweaks',
    ]) {
      const block = new RegExp(`(?<=^( +))${key}:(\\n\\1 .*)+`, 'm');
      const text = edited([block, `${key}: \${ALL}`]);
      expect(problems(text), key).toEqual([]);
      expect(problems(text.replace('- name: web', '- name: Web')).join(), key).toMatch(
        /^\d+ error invalid-name$/,
      );
    }
    expect(
      problems(
        edited(['/spec/replicas', '/spec/template/spec/tolerations'], ['value: 3', 'value: ${T}']),
      ),
    ).toEqual([]);
  });

  it('for a whole map hides no warning elsewhere', () => {
    const text = edited([/requests:\n.*/, 'requests: ${ALL}']) + pool('faro', 'shop');
    expect(problems(text)).toEqual(['7 warning missing-nodepool']);
  });

  it('does not hide a fault in its key, or in the indentation', () => {
    const right = edited(['replicas: 2', 'replicas: ${N}']);
    expect(fixed(right.replace('replicas:', 'replica:'))).toBe(right);
    expect(fixed(right.replace('  replicas:', 'replicas:'))).toBe(right);
  });

  it('is text once it is escaped', () => {
    expect(problems(edited(['replicas: 2', 'replicas: $${N}']))).toEqual(['12 error wrong-type']);
  });

  it('in a NodePool’s name may name the pool that a set wants', () => {
    expect(problems(set + pool('${SITE}', 'shop') + pool('${SITE}', 'shop'))).toEqual([]);
    expect(problems(set + pool('faro', '${SITE}'))).toEqual(['7 warning missing-nodepool']);
  });

  it('in a selector or a NodePool’s label may match', () => {
    const selecting = (site: string) =>
      edited([/pools:\n +- porto/, `nodepoolSelector:\n    matchLabels:\n      site: ${site}`]);
    expect(problems(selecting('${SITE}') + pool('porto', 'shop'))).toEqual([]);
    expect(problems(selecting('shop') + pool('porto', '${SITE}'))).toEqual([]);
    expect(problems(selecting('shop') + pool('porto', 'depot'))).not.toEqual([]);
  });
});
