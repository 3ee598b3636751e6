import {
  type OptionalClusterOptions,
  refuseConnectionFlags,
} from '../definitions/cluster-options.js';
import type { ManifestOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions } from '../input/index.js';

/** Opens input for `validate`, has it repaired if there is a `repair`, and only then asks the server. */
export async function openInputToCheck(
  paths: readonly string[],
  options: ManifestOptions & OptionalClusterOptions,
  open: OpenOptions,
  repair?: (input: Input) => Promise<Input>,
): Promise<Input> {
  if (!options.cluster) {
    const input = await openInputFor(paths, options, open);
    return repair?.(input) ?? input;
  }
  const { withCluster } = await import('./connect.js');
  const { withNamespaces, withReview } = await import('./consult.js');
  const { openClusterInput, withFilesOf } = await import('./input.js');
  return withCluster(options, async (client) => {
    const input = await withNamespaces(
      client,
      await openClusterInput(client, paths, options, open),
    );
    return withReview(client, repair ? withFilesOf(input, await repair(input)) : input, true);
  });
}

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
