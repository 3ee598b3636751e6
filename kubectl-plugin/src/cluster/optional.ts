import {
  type OptionalClusterOptions,
  refuseConnectionFlags,
} from '../definitions/cluster-options.js';
import type { ManifestOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions } from '../input/index.js';

interface Checks {
  /** On a cluster, also reads what the input's namespaces hold. */
  readonly namespaces?: boolean;
  /** On a cluster, also asks the server about the workloads. */
  readonly review?: boolean;
  /** It runs before the server is asked. */
  readonly repair?: ((input: Input) => Promise<Input>) | undefined;
}

/** `openInput` for a command with `--cluster`. Without that flag, none of the client is loaded. */
export async function openInputFor(
  paths: readonly string[],
  options: ManifestOptions & OptionalClusterOptions,
  open: OpenOptions,
  { namespaces, review, repair }: Checks = {},
): Promise<Input> {
  if (!options.cluster) {
    refuseConnectionFlags(options, 'Add --cluster.');
    const { namespace } = options;
    const input = await openInput(
      paths,
      options,
      namespace ? { ...open, detected: { namespace } } : open,
    );
    return repair?.(input) ?? input;
  }
  const { withCluster } = await import('./connect.js');
  const { openClusterInput, withFilesOf, withNamespaces, withReview } = await import('./input.js');
  return withCluster(options, async (client) => {
    let input = await openClusterInput(client, paths, options, open);
    if (namespaces) input = await withNamespaces(input);
    if (repair) input = withFilesOf(input, await repair(input));
    return review ? withReview(input, true) : input;
  });
}
