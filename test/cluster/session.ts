import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { beforeAll, expect, onTestFinished } from 'vitest';
import type { TestCluster } from '../harness/cluster.js';
import { pluginFile, yurt } from '../harness/plugin.js';
import { kill, type Outcome } from '../harness/process.js';
import { type SuiteOptions, useCluster } from '../harness/use-cluster.js';

export function yamlOf(objects: readonly (object | string)[]): string {
  return objects
    .map((object) => (typeof object === 'string' ? object : toYaml(object)))
    .join('---\n');
}

/** The words of a command, which reads its objects from stdin if it has any. */
export function argumentsFor(command: string, objects: readonly unknown[]): string[] {
  return [...command.split(' '), ...(objects.length > 0 ? ['-f', '-'] : [])];
}

/** The place that a finding on the first line holding `text` must name. */
export function placeOf(text: string, objects: readonly (object | string)[]): string {
  const index = yamlOf(objects)
    .split('\n')
    .findIndex((line) => line.includes(text));
  expect(index).toBeGreaterThanOrEqual(0);
  return `<stdin>:${index + 1}:`;
}

export function succeeded(outcome: Outcome): Outcome {
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

/** Runs the built plugin and kubectl against one cluster, which the enclosing suite has to itself. */
export class Session {
  readonly cluster: TestCluster;

  constructor(initial: () => readonly (object | string)[] = () => [], options?: SuiteOptions) {
    this.cluster = useCluster(options);
    beforeAll(async () => {
      const objects = initial();
      if (objects.length > 0) succeeded(await this.yurt('apply', ...objects));
    });
  }

  /** The objects go to stdin. */
  yurt(command: string, ...objects: (object | string)[]): Promise<Outcome> {
    const args = argumentsFor(command, objects);
    return yurt(args, { input: yamlOf(objects), env: { KUBECONFIG: this.cluster.kubeconfig } });
  }

  /** Starts the plugin, for a test that acts while it runs. */
  start(command: string, ...objects: object[]) {
    const args = argumentsFor(command, objects);
    const env = { ...process.env, KUBECONFIG: this.cluster.kubeconfig, NO_COLOR: '1' };
    const child = spawn(process.execPath, [pluginFile, ...args], { env });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => (output.stderr += text));
    child.stdin.end(yamlOf(objects));
    onTestFinished(() => kill(child));
    return { child, output, status: once(child, 'close').then(([status]) => status) };
  }

  async kubectl(command: string, ...objects: (object | string)[]): Promise<string> {
    const args = argumentsFor(command, objects);
    // The server takes seconds to build the schema that kubectl would fetch for its patch.
    if (args[0] === 'apply') args.push('--openapi-patch=false');
    return succeeded(await this.cluster.kubectl(args, yamlOf(objects))).stdout;
  }

  /** Undefined if it does not exist. */
  async get(what: string) {
    const json = await this.kubectl(`get ${what} --ignore-not-found -o json`);
    return json === '' ? undefined : JSON.parse(json);
  }

  /** Lets a user use the verbs on the resources, in the namespace `default`. */
  async grant(user: string, verbs: string, resources: string): Promise<void> {
    await this.kubectl(`create role ${user} --verb=${verbs} --resource=${resources}`);
    await this.kubectl(`create rolebinding ${user} --role=${user} --user=${user}`);
  }
}
