import {
  type OptionalClusterOptions,
  refuseConnectionFlags,
} from '../definitions/cluster-options.js';
import type { ManifestOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions } from '../input/index.js';

/** `openInput` for a command with `--cluster`. Without that flag, none of the client is loaded. */
export async function openInputFor(
  paths: readonly string[],
  options: ManifestOptions & OptionalClusterOptions,
  open: OpenOptions = {},
): Promise<Input> {
  if (!options.cluster) {
    refuseConnectionFlags(options, 'Add --cluster.');
    const { namespace } = options;
    return openInput(paths, options, namespace ? { ...open, detected: { namespace } } : open);
  }
  const { withCluster } = await import('./connect.js');
  const { openClusterInput } = await import('./input.js');
  return withCluster(options, (client) => openClusterInput(client, paths, options, open));
}
