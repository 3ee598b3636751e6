import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { TestCluster } from '../harness/cluster.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { findBubblewrap } from '../harness/tools.js';

const dockerfile = readFileSync(join(projectRoot, 'Dockerfile'), 'utf8');
const instruction = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(dockerfile)![1]!;
const sandbox = ['--unshare-user', '--unshare-pid', '--as-pid-1', '--die-with-parent'];

export interface Container {
  readonly namespace: string;
  readonly serviceAccountName: string;
  readonly args: readonly string[];
  /** An empty, writable volume in which it starts. */
  readonly workingDir?: string;
}

/** Some systems, and most containers, allow no new user namespace. */
export function canRunPods(): boolean {
  try {
    execFileSync(findBubblewrap()!, [...sandbox, '--ro-bind', '/', '/', '--proc', '/proc', 'true']);
    return true;
  } catch {
    console.warn('Skipping tests: they need Linux, bubblewrap and user namespaces.');
    return false;
  }
}

/**
 * The executable as the Dockerfile's image would run it, under bubblewrap: as process 1, and on a
 * read-only root that holds only the executable, the libraries that it links and the token.
 */
export class Pod {
  log = '';
  readonly status: Promise<number | null>;

  private constructor(
    sandboxProcess: ChildProcess,
    /** As it is seen from outside. */
    readonly pid: number,
  ) {
    sandboxProcess.stderr!.setEncoding('utf8').on('data', (lines) => (this.log += lines));
    this.status = once(sandboxProcess, 'close').then(([status]) => status);
  }

  static async start(cluster: TestCluster, executable: string, container: Container): Promise<Pod> {
    const { args, workingDir } = container;
    const [entrypoint] = JSON.parse(instruction('ENTRYPOINT')) as [string];
    const [user, group] = instruction('USER').split(':');
    const libraries = execFileSync('ldd', [executable]).toString().match(/\/\S+/g)!;
    const token = await tokenVolume(cluster, container);
    const flags = [
      [...sandbox, '--uid', user!, '--gid', group!, '--cap-drop', 'ALL', '--info-fd', '3'],
      ['--ro-bind', executable, entrypoint],
      ...libraries.map((library) => ['--ro-bind', library, library]),
      ['--ro-bind', token, '/var/run/secrets/kubernetes.io/serviceaccount'],
      workingDir ? ['--tmpfs', workingDir, '--chdir', workingDir] : ['--chdir', '/'],
      ['--proc', '/proc', '--dev', '/dev', '--remount-ro', '/'],
    ];
    const { hostname, port } = new URL(cluster.url);
    const env = {
      ...Object.fromEntries([instruction('ENV').split('=')]),
      KUBERNETES_SERVICE_HOST: hostname,
      KUBERNETES_SERVICE_PORT: port,
    };
    const child = spawn(findBubblewrap()!, [...flags.flat(), entrypoint, ...args], {
      env,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    });
    cluster.addClient(child);
    return new Pod(child, JSON.parse(await text(child.stdio[3] as Readable))['child-pid']);
  }
}

async function tokenVolume(cluster: TestCluster, { namespace, serviceAccountName }: Container) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccountName}/token`;
  const { token } = (await cluster.request('POST', path, { spec: {} })).body.status;
  return folderWith({ token, namespace, 'ca.crt': readFileSync(cluster.caFile) });
}
