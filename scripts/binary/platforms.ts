import { version } from '../../package.json';

/** In Go's words, as kubectl's downloads and krew have it. */
export interface Platform {
  readonly os: string;
  readonly arch: string;
}

export const thisPlatform: Platform = {
  os: process.platform === 'win32' ? 'windows' : process.platform,
  arch: process.arch === 'x64' ? 'amd64' : process.arch,
};

export function executableName({ os }: Platform): string {
  return os === 'windows' ? 'kubectl-yurt.exe' : 'kubectl-yurt';
}

export function archiveName({ os, arch }: Platform): string {
  return `kubectl-yurt-${version}-${os}-${arch}.tar.gz`;
}

/** Undefined for any file but an archive of the present version. */
export function platformOfArchive(name: string): Platform | undefined {
  const [, os = '', arch = ''] = /-(\w+)-(\w+)\.tar\.gz$/.exec(name) ?? [];
  return name === archiveName({ os, arch }) ? { os, arch } : undefined;
}
