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
  extension: ['schemas', 'core', 'workspace', 'language-server'],
};
const withoutIo = ['schemas', 'packages/core'];

function importDirection([folder, allowed]) {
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
  return {
    files: [`${folder}/src/**/*.ts`],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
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
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  { rules: { eqeqeq: 'error', 'no-nested-ternary': 'error', 'max-depth': ['error', 4] } },
  Object.entries(layers).map(importDirection),
);
