import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { lacks } from '../harness/binaries.js';
import { folderWith, projectRoot, yurt } from '../harness/plugin.js';
import type { Outcome, RunOptions } from '../harness/process.js';
import { findKustomize } from '../harness/tools.js';

const kustomize = findKustomize();

export function lacksKustomize(): boolean {
  return lacks(kustomize, 'kustomize');
}

export interface Reported {
  file: string;
  line: number;
  rule: string;
  severity: string;
  message: string;
  fixable: boolean;
  overlays?: string[];
}

/** A Git repository in a temporary folder, in which the plugin runs with the real kustomize. */
export class TestRepository {
  readonly folder: string;

  constructor(files: Record<string, string> = {}) {
    this.folder = folderWith({ '.git/HEAD': '', ...files });
  }

  static example(): TestRepository {
    const repository = new TestRepository();
    cpSync(join(projectRoot, 'examples', 'gitops'), repository.folder, { recursive: true });
    return repository;
  }

  read(file: string): string {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  write(file: string, text: string): this {
    mkdirSync(dirname(join(this.folder, file)), { recursive: true });
    writeFileSync(join(this.folder, file), text);
    return this;
  }

  append(file: string, text: string): this {
    return this.write(file, this.read(file) + text);
  }

  replace(file: string, before: string | RegExp, after: string): this {
    expect(this.read(file)).toMatch(before);
    return this.write(file, this.read(file).replace(before, after));
  }

  /** `file:line` of the last line that holds `text`. */
  at(file: string, text: string): string {
    const lines = this.read(file).split('\n');
    return `${file}:${lines.findLastIndex((line) => line.includes(text)) + 1}`;
  }

  run(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
    const PATH = `${dirname(kustomize ?? '')}${delimiter}${process.env.PATH}`;
    // A short build needs no garbage collector, which would take a quarter of its time.
    return yurt(args, { cwd: this.folder, env: { PATH, GOGC: 'off' }, ...options });
  }

  /** The errors and warnings of `validate`. */
  async findings(args = ['-R'], options?: RunOptions): Promise<Reported[]> {
    const { status, stdout, stderr } = await this.run(['validate', ...args, '-o', 'json'], options);
    expect(status, stderr).toBeLessThan(2);
    const { diagnostics } = JSON.parse(stdout) as { diagnostics: Reported[] };
    return diagnostics.filter(({ severity }) => severity !== 'info');
  }

  /** Each as `file:line rule`. */
  async places(args?: string[], options?: RunOptions): Promise<string[]> {
    const found = await this.findings(args, options);
    return found.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
  }
}

export const base = 'base/checkout.yaml';
export const production = 'overlays/production/kustomization.yaml';
export const staging = 'overlays/staging/kustomization.yaml';
export const memory = 'overlays/production/memory.yaml';
export const canary = 'overlays/production/canary.yaml';
export const containers =
  '/spec/workload/workloadTemplate/deploymentTemplate/spec/template/spec/containers';

export const patchHead = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: checkout
`;

export function indented(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

/** A small set that runs in the given pools. */
export function appSet(pools: string, name = 'web'): string {
  return `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: ${name}
spec:
  pools: [${pools}]
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels: { app: web }
        spec:
          selector:
            matchLabels: { app: web }
          template:
            metadata:
              labels: { app: web }
            spec:
              containers:
                - name: web
                  image: nginx:1.27
`;
}
