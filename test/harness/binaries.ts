import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cache =
  process.env.YURT_TEST_CACHE ?? fileURLToPath(new URL('../../.cache/tools', import.meta.url));
const suffix = process.platform === 'win32' ? '.exe' : '';

export const defaultKubernetes = '1.34.3';
/** Set it to a version such as `1.18.8` to run the tests on another Kubernetes. */
export const requestedKubernetes = process.env.YURT_TEST_KUBERNETES;

function findIn(folders: (string | undefined)[], program: string): string | undefined {
  return folders
    .flatMap((folder) => (folder ? [join(folder, program + suffix)] : []))
    .find((file) => existsSync(file));
}

export function findOnPath(program: string): string | undefined {
  return findIn(process.env.PATH?.split(delimiter) ?? [], program);
}

/** Finds a program of a conda-forge package in the cache, filling it if micromamba is installed. */
function fromCondaForge(program: string, condaPackage: string): string | undefined {
  const prefix = join(cache, condaPackage.replace('=', '-'));
  const micromamba = findOnPath('micromamba');
  if (!existsSync(prefix) && micromamba) {
    // Test files run side by side, and none may see a half-filled folder.
    const staging = `${prefix}.${process.pid}`;
    mkdirSync(dirname(prefix), { recursive: true });
    const place = ['--prefix', staging, '--relocate-prefix', prefix];
    try {
      execFileSync(micromamba, ['create', '-qy', ...place, '-c', 'conda-forge', condaPackage]);
      if (!existsSync(prefix)) renameSync(staging, prefix);
    } catch (error) {
      console.warn(`Could not install ${condaPackage} from conda-forge: ${String(error)}`);
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }
  return findIn([join(prefix, 'bin')], program);
}

/** Looks in `KUBEBUILDER_ASSETS`, then on `PATH`, then in the cache. */
export function findProgram(program: string, condaPackage: string): string | undefined {
  return (
    findIn([process.env.KUBEBUILDER_ASSETS], program) ??
    findOnPath(program) ??
    fromCondaForge(program, condaPackage)
  );
}

/** Tests compare us with kubectl, so the pinned one comes before whichever is on `PATH`. */
export function findKubectl(): string | undefined {
  return (
    findIn([process.env.KUBEBUILDER_ASSETS], 'kubectl') ??
    fromCondaForge('kubectl', `kubernetes-client=${defaultKubernetes}`) ??
    findOnPath('kubectl')
  );
}

export interface ClusterBinaries {
  etcd: string;
  apiServer: string;
  controllerManager: string;
  kubectl: string;
}

/** A version that is asked for by name comes from the cache alone, since `PATH` may hold any. */
export function findClusterBinaries(version?: string): ClusterBinaries | undefined {
  const find = version === undefined ? findProgram : fromCondaForge;
  const server = `kubernetes-server=${version ?? defaultKubernetes}`;
  const etcd = findProgram('etcd', 'etcd=3.4.16');
  const apiServer = find('kube-apiserver', server);
  const controllerManager = find('kube-controller-manager', server);
  const kubectl = findKubectl();
  if (!etcd || !apiServer || !controllerManager || !kubectl) return undefined;
  return { etcd, apiServer, controllerManager, kubectl };
}

/** For `describe.skipIf`. A missing tool skips its tests with advice, and fails the run in CI. */
export function lacks(
  tool: unknown,
  name: string,
  remedy = 'Put it on PATH, or install micromamba so that the tests can get it.',
): boolean {
  if (tool) return false;
  const advice = `${name} not found. ${remedy}`;
  if (process.env.CI) throw new Error(advice);
  console.warn(`Skipping tests: ${advice}`);
  return true;
}

export function lacksCluster(version = requestedKubernetes): boolean {
  return lacks(findClusterBinaries(version), 'A control plane (etcd, kube-apiserver, kubectl)');
}
