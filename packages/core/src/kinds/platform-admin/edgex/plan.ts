import {
  type DeploymentSpec,
  hasTrait,
  type ObjectMeta,
  type ServiceSpec,
  type Target,
} from '@yurt-toolkit/schemas';
import { deepEqual, type Finding, getOrMake } from '../../../model/index.js';
import { builtInCatalogue, type EdgexCatalogue } from '../edgex/catalogue.js';
import {
  emptyFramework,
  type Framework,
  frameworkText,
  readFramework,
} from '../edgex/framework.js';
import { frameworkName } from '../edgex/keys.js';
import { type Component, Malformed } from '../edgex/parts.js';
import {
  type ComponentSet,
  type ConfigMap,
  configMapObject,
  frameworkObject,
  type Service,
  serviceObject,
  setObject,
  type SetOutline,
} from './objects.js';
import { PartSources } from './part-sources.js';
import { Unparsable } from './parts.js';
import { type PlatformAdmin, poolsOfAdmin, type Request, requestOf } from './request.js';
import { select, type Selection } from './selection.js';

export interface EdgexSetting {
  readonly target: Target;
  /** The namespace's framework ConfigMap, if it has one. */
  readonly framework?: unknown;
  readonly catalogue?: EdgexCatalogue | undefined;
  /** By default v1alpha1 for v1alpha2 PlatformAdmins, and else v1beta1. */
  readonly setVersion?: ComponentSet['apiVersion'];
  /** Whether a PlatformAdmin already has the YurtAppSet of this name, which it then keeps. */
  readonly hasSet?: (admin: PlatformAdmin, name: string) => boolean;
}

/** What the PlatformAdmins of one namespace should own. One that they share is the same object. */
export interface EdgexPlan {
  /** Absent if it is broken, or if there is none and nothing to put in one. */
  readonly framework?: ConfigMap | undefined;
  /** A sentence on each field of the framework that is passed over. */
  readonly remarks: readonly string[];
  /** By the PlatformAdmin's name. */
  readonly installations: ReadonlyMap<string | undefined, Installation>;
}

export interface Installation {
  readonly admin: PlatformAdmin;
  readonly pools: readonly string[];
  /** Why it has no objects. What is running for it must be left as it is. */
  readonly problem?: Finding;
  readonly configMaps: readonly ConfigMap[];
  readonly components: readonly InstalledComponent[];
  /** Why each further component that it names cannot be deployed. */
  readonly lacks: readonly string[];
}

export interface InstalledComponent {
  readonly name: string;
  readonly service?: Service | undefined;
  readonly set?: ComponentSet | undefined;
}

/** Plans all PlatformAdmins of one namespace together, so that none undoes another's work. */
export function planEdgex(admins: readonly PlatformAdmin[], setting: EdgexSetting): EdgexPlan {
  const { target, catalogue = builtInCatalogue } = setting;
  const namespace = admins[0]?.metadata.namespace;
  let framework: Framework = emptyFramework;
  try {
    if (setting.framework !== undefined) framework = readFramework(setting.framework, target);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const message = `The ConfigMap ${frameworkName} is broken. ${error.message}`;
    const panics = error instanceof Unparsable && hasTrait(target, 'panicsOnUnparsableFramework');
    const problem: Finding = { rule: 'malformed-edgex-parts', path: [], message, panics };
    return { remarks: [], installations: byName(admins.map((admin) => blocked(admin, problem))) };
  }

  const requests = admins.toSorted(oldestFirst).map((admin) => requestOf(admin, catalogue, target));
  const sources = new PartSources(framework, requests, {
    namespace: namespace || 'default',
    catalogue,
    target,
  });
  // The framework's own PlatformAdmins come first, so that its edits decide what is shared.
  const rank = ({ edition }: Request): number => Number(edition !== sources.edition);
  const objects = new SharedObjects(namespace, setting);
  const pending = requests
    .toSorted((a, b) => rank(a) - rank(b))
    .map((request) => {
      const selection = select(request, sources, catalogue, target);
      return 'rule' in selection
        ? (): Installation => blocked(request.admin, selection)
        : objects.add(request.admin, selection);
    });
  const installations = pending.map((finish) => finish());
  const isInUse = installations.some(({ problem }) => problem === undefined);
  const text = isInUse ? frameworkText(framework, sources.parts, target) : undefined;
  return {
    framework: text === undefined ? undefined : frameworkObject(text, sources.edition, namespace),
    remarks: framework.remarks.map((remark) => `In the ConfigMap ${frameworkName}, ${remark}`),
    installations: byName(installations),
  };
}

function byName(installations: readonly Installation[]): EdgexPlan['installations'] {
  return new Map(installations.map((each) => [each.admin.metadata.name, each]));
}

function blocked(admin: PlatformAdmin, problem: Finding): Installation {
  return { admin, pools: poolsOf(admin), problem, configMaps: [], components: [], lacks: [] };
}

function poolsOf(admin: PlatformAdmin): string[] {
  return [...new Set(poolsOfAdmin(admin))];
}

function oldestFirst({ metadata: a }: PlatformAdmin, { metadata: b }: PlatformAdmin): number {
  // One that is yet to be created has no time, and sorts last.
  const rank = ({ creationTimestamp, name }: ObjectMeta): string =>
    [creationTimestamp ?? '~', name].join();
  return rank(a) < rank(b) ? -1 : 1;
}

/** Gathers what each PlatformAdmin adds to objects that have one name for all of them. */
class SharedObjects {
  private readonly services = new Map<string, ServiceSpec>();
  private readonly sets = new Map<string, SetOutline>();
  private readonly built = new Map<string, unknown>();

  constructor(
    private readonly namespace: string | undefined,
    private readonly setting: EdgexSetting,
  ) {}

  /** Gives the function to call once all have been added. */
  add(admin: PlatformAdmin, { components, configMaps, lacks }: Selection): () => Installation {
    const { namespace } = this;
    const pools = poolsOf(admin);
    const setNames = components.map((component) => this.addComponent(admin, component, pools));
    const isOld = admin.apiVersion === 'iot.openyurt.io/v1alpha2';
    const { setVersion = `apps.openyurt.io/${isOld ? 'v1alpha1' : 'v1beta1'}` } = this.setting;
    const finish = ({ name, service }: Component, index: number): InstalledComponent => {
      const spec = service && this.services.get(name);
      const outline = this.sets.get(setNames[index] ?? '');
      return {
        name,
        service: spec && this.once(`Service ${name}`, () => serviceObject(name, spec, namespace)),
        set:
          outline &&
          this.once(`YurtAppSet ${outline.name}`, () => setObject(outline, setVersion, namespace)),
      };
    };
    return () => ({
      admin,
      pools,
      lacks,
      components: components.map(finish),
      configMaps: configMaps.map((each) =>
        this.once(`ConfigMap ${each.metadata.name}`, () => configMapObject(each, namespace)),
      ),
    });
  }

  /** Gives the name of its YurtAppSet. */
  private addComponent(
    admin: PlatformAdmin,
    { name: component, service, deployment }: Component,
    pools: readonly string[],
  ): string | undefined {
    if (service) this.services.set(component, withPortsOf(service, this.services.get(component)));
    if (deployment === undefined) return undefined;
    const name = this.setNameFor(admin, component, deployment);
    const earlier = this.sets.get(name)?.pools ?? [];
    this.sets.set(name, {
      name,
      component,
      deployment,
      pools: [...new Set([...earlier, ...pools])],
    });
    return name;
  }

  /** v1alpha2 PlatformAdmins share a set for as long as they want the same pods. */
  private setNameFor(admin: PlatformAdmin, component: string, deployment: DeploymentSpec): string {
    const own = `${admin.metadata.name ?? ''}-${component}`;
    const { hasSet } = this.setting;
    if (hasSet?.(admin, own)) return own;
    const shares = admin.apiVersion === 'iot.openyurt.io/v1alpha2' || hasSet?.(admin, component);
    const shared = this.sets.get(component)?.deployment ?? deployment;
    return shares && deepEqual(shared, deployment) ? component : own;
  }

  private once<T>(key: string, build: () => T): T {
    return getOrMake(this.built, key, build) as T;
  }
}

/** Editions may differ in a component's port, and the Service must reach them all. */
function withPortsOf(later: ServiceSpec, first: ServiceSpec | undefined): ServiceSpec {
  if (first === undefined) return later;
  const { ports = [] } = first;
  const further = (later.ports ?? []).filter(
    ({ name, port }) => !ports.some((known) => known.name === name || known.port === port),
  );
  return further.length > 0 ? { ...first, ports: [...ports, ...further] } : first;
}
