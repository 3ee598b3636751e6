import type { Target } from '@yurt-toolkit/schemas';
import { getOrMake } from '../../../model/index.js';
import { type EdgexCatalogue, versionOf } from './catalogue.js';
import { dockFor } from './dock.js';
import type { Framework } from './framework.js';
import { type Component, nameOfPart, type Parts, type Variables } from './parts.js';
import type { Request } from './request.js';
import { isAlike, threeWayMerge } from './three-way-merge.js';
import { iotDock } from './versions.js';

export interface PartSourcesSetting {
  readonly namespace: string;
  readonly catalogue: EdgexCatalogue;
  readonly target: Target;
}

/**
 * Where a namespace's PlatformAdmins get their parts. The framework describes one edition, and
 * holds what any of them wants of it. Those of other editions are served from the catalogue.
 */
export class PartSources {
  /** The one that the framework describes. */
  readonly edition: string;
  /** What the framework should hold. An entry that need not change is the very same object. */
  readonly parts: Parts;
  private readonly byEdition = new Map<string, Parts>();
  private readonly others = new Map<string, Parts | undefined>();

  /** `requests` has the oldest first, and is not empty. */
  constructor(
    framework: Framework,
    requests: readonly Request[],
    private readonly setting: PartSourcesSetting,
  ) {
    const editions = requests.map(({ edition }) => edition);
    const inCatalogue = editions.find((edition) => setting.catalogue.parts(edition));
    const isBlank = framework.components.length === 0;
    const old = (isBlank ? inCatalogue : framework.edition) ?? editions[0] ?? '';
    this.edition = editions.includes(old) ? old : (inCatalogue ?? old);

    const [base, standard] = [this.catalogued(old), this.catalogued(this.edition)];
    const users = requests.filter(({ edition }) => edition === this.edition);
    if (users.length === 0) {
      this.parts = framework;
      return;
    }
    const wanted = new Set(users.flatMap((request) => request.wanted));
    const isWanted = (name: string): boolean => wanted.has(name);
    const components = upgraded(
      framework.components,
      base.components,
      standard.components,
      isWanted,
    );
    const mentions = JSON.stringify(components);
    const isNeeded = (name: string): boolean =>
      isBlank ||
      mentions.includes(JSON.stringify(name)) ||
      framework.configMaps.some((kept) => nameOfPart(kept) === name);
    const configMaps = upgraded(
      framework.configMaps,
      base.configMaps,
      standard.configMaps,
      isNeeded,
    );
    this.parts = { components, configMaps };
  }

  /** Undefined for an edition that neither the framework nor the catalogue describes. */
  partsFor(edition: string): Parts | undefined {
    if (edition === this.edition) return this.parts;
    return getOrMake(this.others, edition, () => this.besideFramework(edition));
  }

  /** Its ConfigMaps get names of their own, and hand-written components are shared. */
  private besideFramework(edition: string): Parts | undefined {
    if (this.setting.catalogue.parts(edition) === undefined) return undefined;
    const standard = this.catalogued(edition);
    const names = new Set(standard.configMaps.map(nameOfPart));
    const rename = (name: string): string => (names.has(name) ? `${name}-${edition}` : name);
    const builtIn = [...standard.components, ...this.catalogued(this.edition).components];
    const custom = this.parts.components.filter(
      ({ name }) => !builtIn.some((component) => component.name === name),
    );
    return {
      components: [...standard.components, ...custom].map((each) => withConfigMaps(each, rename)),
      configMaps: standard.configMaps.map(({ metadata, data }) => ({
        metadata: { name: rename(metadata.name) },
        data,
      })),
    };
  }

  private catalogued(edition: string): Parts {
    const { catalogue, namespace, target } = this.setting;
    return getOrMake(this.byEdition, edition, () => {
      const { components = [], configMaps = [] } = catalogue.parts(edition) ?? {};
      const hasDock = components.some(({ name }) => name === iotDock);
      const dock = hasDock ? [] : [dockFor(versionOf(edition), namespace, target)];
      return { components: [...components, ...dock], configMaps };
    });
  }
}

/**
 * Moves entries from the edition `base` to `standard`, and adds those that are wanted and missing.
 * One that nobody wants is dropped only if the catalogue can give it back.
 */
function upgraded<P extends Component | Variables>(
  entries: readonly P[],
  base: readonly P[],
  standard: readonly P[],
  isWanted: (name: string) => boolean,
): P[] {
  const named = (parts: readonly P[], name: string): P | undefined =>
    parts.find((part) => nameOfPart(part) === name);
  const kept = entries.flatMap((entry): P[] => {
    const name = nameOfPart(entry);
    const [original, replacement] = [named(base, name), named(standard, name)];
    if (!isWanted(name) && original && isAlike(original, entry)) return [];
    if (original === replacement || replacement === undefined || original === undefined)
      return [entry];
    return [threeWayMerge(original, entry, replacement) as P];
  });
  const isMissing = (name: string): boolean => isWanted(name) && !named(entries, name);
  return [...kept, ...standard.filter((part) => isMissing(nameOfPart(part)))];
}

const configMapReferences = new Set(['configMap', 'configMapRef', 'configMapKeyRef']);

function withConfigMaps(component: Component, rename: (name: string) => string): Component {
  const renaming = (key: string, value: { readonly name?: string }): unknown =>
    configMapReferences.has(key) && value.name ? { ...value, name: rename(value.name) } : value;
  return JSON.parse(JSON.stringify(component, renaming)) as Component;
}
