import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { description as shortDescription, version } from '../../package.json';
import { executableName, platformOfArchive } from './platforms.js';

const description = `Checks OpenYurt's NodePools, YurtAppSets and other resources, and reports each
mistake at its line with a repair. It also shows what each pool would run,
applies changes, rolls them out in stages and runs the controllers.
`;

const caveats = `For Tab completion and for the language server, give the plugin two more names:
  cd "\${KREW_ROOT:-$HOME/.krew}/bin"
  ln -s kubectl-yurt kubectl_complete-yurt
  ln -s kubectl-yurt yurt-language-server
`;

/**
 * Gives each archive in the folder its checksum file, and lists them all in krew's manifest.
 * Without a `downloadUrl`, krew can install from that manifest only with `--archive`.
 */
export function describeArchives(folder: string, downloadUrl: string | undefined): void {
  const platforms = [];
  for (const name of readdirSync(folder).sort()) {
    const platform = platformOfArchive(name);
    if (!platform) continue;
    const archive = join(folder, name);
    const sha256 = createHash('sha256').update(readFileSync(archive)).digest('hex');
    writeFileSync(`${archive}.sha256`, `${sha256}  ${name}\n`);
    const uri = downloadUrl ? `${downloadUrl.replace(/\/$/, '')}/${name}` : name;
    const bin = executableName(platform);
    platforms.push({ selector: { matchLabels: platform }, uri, sha256, bin });
  }
  const manifest = {
    apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
    kind: 'Plugin',
    metadata: { name: 'yurt' },
    spec: { version: `v${version}`, shortDescription, description, caveats, platforms },
  };
  writeFileSync(join(folder, 'yurt.yaml'), stringify(manifest, { lineWidth: 0 }));
}
