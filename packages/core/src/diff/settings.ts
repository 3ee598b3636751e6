import type { Container, Volume, VolumeMount } from '@yurt-toolkit/schemas';
import type { Workload } from '../kinds/index.js';
import { containersOf } from '../kubernetes/index.js';

/** A ConfigMap or a Secret, with the keys whose values change. */
export interface ChangedSettings {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly name: string;
  readonly keys: ReadonlySet<string>;
}

/**
 * Whether pods read a changed value only when they start: into a variable, or through a `subPath`.
 * The kubelet keeps the files of any other mount up to date.
 */
export function readsOnlyAtStart(workload: Workload, changed: ChangedSettings): boolean {
  const spec = workload.spec?.template?.spec;
  const volumes = spec?.volumes ?? [];
  const mountsChange = ({ name, subPath, subPathExpr }: VolumeMount): boolean => {
    const files = volumes
      .filter((one) => one.name === name)
      .flatMap((one) => filesOf(one, changed));
    if (subPathExpr) return files.length > 0;
    return files.some((file) => Boolean(subPath) && `${file}/`.startsWith(`${subPath ?? ''}/`));
  };
  return containersOf(spec).some(
    (container) => hasVariable(container, changed) || container.volumeMounts?.some(mountsChange),
  );
}

function hasVariable({ env = [], envFrom = [] }: Container, changed: ChangedSettings): boolean {
  const { kind, name, keys } = changed;
  const wholes = envFrom.map((from) => (kind === 'Secret' ? from.secretRef : from.configMapRef));
  const singles = env.map(({ valueFrom }) =>
    kind === 'Secret' ? valueFrom?.secretKeyRef : valueFrom?.configMapKeyRef,
  );
  return (
    wholes.some((source) => source?.name === name) ||
    singles.some((source) => source?.name === name && keys.has(source.key ?? ''))
  );
}

/** The files of a volume that change. */
function filesOf({ configMap, secret, projected }: Volume, changed: ChangedSettings): string[] {
  const { kind, name, keys } = changed;
  const own = { configMap, secret: secret && { ...secret, name: secret.secretName } };
  return [own, ...(projected?.sources ?? [])].flatMap((sources) => {
    const source = kind === 'Secret' ? sources.secret : sources.configMap;
    if (source?.name !== name) return [];
    const { items = [] } = source;
    if (items.length === 0) return [...keys];
    return items.filter(({ key = '' }) => keys.has(key)).map(({ path = '' }) => path);
  });
}
