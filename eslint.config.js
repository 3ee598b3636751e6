import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/testing/**', 'test/**'];

/** Imports run one way: each folder may use only the workspaces listed for it. */
const layers = {
  schemas: [],
  'packages/core': ['schemas'],
  'packages/workspace': ['schemas', 'core'],
  'packages/cluster': ['schemas', 'core'],
  'packages/language-server': ['schemas', 'core', 'workspace'],
  'packages/controller': ['schemas', 'core', 'workspace', 'cluster'],
  'kubectl-plugin': ['schemas', 'core', 'workspace', 'cluster', 'controller', 'language-server'],
  extension: ['schemas', 'core', 'workspace', 'cluster', 'language-server'],
};
const withoutIo = ['schemas', 'packages/core'];

/** The rooms of the core. Each may import only those before it. */
const rooms = [
  'model',
  'yaml',
  'schema',
  'kubernetes',
  'kinds',
  'live',
  'engine',
  'diff',
  'migrate',
  'author',
];

const collectedTimeout = {
  selector: 'CallExpression[callee.property.name="any"] [callee.property.name="timeout"]',
  message: 'Node 20 may collect a timeout that only AbortSignal.any holds. Keep it in a variable.',
};

function restrictImports(folder, patterns) {
  return {
    files: [`${folder}/**/*.ts`],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

function forbiddenIn(folder) {
  const allowed = layers[folder];
  const patterns = [
    {
      regex: `^@yurt-toolkit/(?!(${allowed.join('|')})(/|$))`,
      message: `${folder} may import only these workspaces: ${allowed.join(', ') || 'none'}.`,
    },
    {
      regex: '^(\\.\\./)+([\\w-]+/)+src/',
      message: 'Import another workspace by its package name.',
    },
  ];
  if (folder !== 'packages/cluster') {
    patterns.push({ group: ['@kubernetes/client-node'], message: 'Use @yurt-toolkit/cluster.' });
  }
  if (withoutIo.includes(folder)) {
    patterns.push({ regex: '^node:', message: `${folder} does no I/O: take the data as input.` });
  }
  return patterns;
}

/** A later setting of a rule replaces an earlier one, so a room repeats the core's patterns. */
function forbiddenInRoom(room) {
  const before = rooms.slice(0, rooms.indexOf(room));
  const after = [...rooms.slice(before.length + 1), 'testing'];
  const order = {
    regex: `^(\\.\\./)+(${after.join('|')})/`,
    message: `${room} may import only these rooms: ${before.join(', ') || 'none'}.`,
  };
  return [...forbiddenIn('packages/core'), order];
}

export default defineConfig(
  globalIgnores(['**/dist', '**/generated', '.cache']),
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
  },
  { files: ['**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['**/*.ts'],
    ignores: [...tests, '*.config.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // The source has no enums, and this would still ask for the type of every value.
      '@typescript-eslint/no-unsafe-enum-assignment': 'off',
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  { rules: { eqeqeq: 'error', 'no-nested-ternary': 'error', 'max-depth': ['error', 4] } },
  { rules: { 'no-restricted-syntax': ['error', collectedTimeout] } },
  Object.keys(layers).map((folder) => restrictImports(`${folder}/src`, forbiddenIn(folder))),
  // The project model is part of the library, which loads in a browser.
  {
    ...restrictImports('packages/workspace/src', [
      ...forbiddenIn('packages/workspace'),
      { regex: '^node:|/(disk|kustomize)/', message: 'Reach files through a FileSystem.' },
    ]),
    ignores: [...tests, 'packages/workspace/src/{disk,kustomize}/**'],
  },
  rooms.map((room) => restrictImports(`packages/core/src/${room}`, forbiddenInRoom(room))),
);
