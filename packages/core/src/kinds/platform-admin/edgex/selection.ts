import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { type Finding, joinWords, quote, suggestOr } from '../../../model/index.js';
import type { EdgexCatalogue } from '../edgex/catalogue.js';
import { frameworkName } from '../edgex/keys.js';
import type { Parts } from '../edgex/parts.js';
import { edgexComponents, edgexVersions, findEdgexVersion } from '../edgex/versions.js';
import { fromRegistry } from './objects.js';
import type { PartSources } from './part-sources.js';
import { additionsOf, type Request } from './request.js';

/** The parts that one PlatformAdmin gets. */
export interface Selection extends Parts {
  /** Why each further component that it names cannot be deployed. */
  readonly lacks: readonly string[];
}

/** A finding, if the PlatformAdmin cannot run at all. */
export function select(
  request: Request,
  sources: PartSources,
  catalogue: EdgexCatalogue,
  target: Target,
): Selection | Finding {
  const { admin, required, wanted } = request;
  const { platform, imageRegistry } = admin.spec ?? {};
  if (platform && platform !== 'edgex' && hasTrait(target, 'platformAdminHasWebhook')) {
    const message = `There is no platform ${quote(platform)}. Write "edgex".`;
    return { rule: 'unknown-value', path: ['spec', 'platform'], message };
  }
  if (required === undefined) return unknownVersion(request.version, catalogue, target);
  const parts = sources.partsFor(request.edition);
  const offered = new Set(parts?.components.map(({ name }) => name));
  if (parts === undefined || required.some((name) => !offered.has(name))) {
    const path = ['spec', admin.spec?.security ? 'security' : 'version'];
    return { rule: 'edgex-catalogue-needed', path, message: needsCatalogue(request, catalogue) };
  }

  const additions = additionsOf(admin, target);
  if ('rule' in additions) return additions;
  const added = new Set(additions.map(({ name }) => name));
  const components = [
    ...parts.components.filter(({ name }) => wanted.includes(name) || added.has(name)),
    ...additions.filter(({ name }) => !offered.has(name)),
  ];
  const registry = hasTrait(target, 'platformAdminIgnoresRegistry') ? undefined : imageRegistry;
  return {
    configMaps: parts.configMaps,
    components: components.map((component) =>
      registry && component.deployment
        ? { ...component, deployment: fromRegistry(component.deployment, registry) }
        : component,
    ),
    lacks: wanted
      .filter((name) => !offered.has(name) && !added.has(name))
      .map((name) => whyLacking(name, request, catalogue, target)),
  };
}

export function unknownVersion(
  version: string,
  catalogue: EdgexCatalogue,
  target: Target,
): Finding {
  const names = [...edgexVersions(target).map(({ name }) => name), ...catalogue.required.keys()];
  const choices = joinWords([...new Set(names)], 'or');
  const message = `No catalogue at hand has the EdgeX version ${quote(version)}. Use ${choices}, or pass "--edgex-catalogue FOLDER" with one that has it.`;
  return { rule: 'unknown-value', path: ['spec', 'version'], message };
}

function needsCatalogue({ admin, version }: Request, catalogue: EdgexCatalogue): string {
  const [security, file] = admin.spec?.security
    ? [' with security', 'config.json']
    : ['', 'config-nosecty.json'];
  const cause =
    catalogue.required.size > 0
      ? `The catalogue has no EdgeX ${version}${security}.`
      : `EdgeX ${version}${security} is not built in; only plain napa is.`;
  return `${cause} Pass "--edgex-catalogue FOLDER", a folder with OpenYurt's manifest.yaml and a ${file} that has it.`;
}

function whyLacking(
  name: string,
  request: Request,
  catalogue: EdgexCatalogue,
  target: Target,
): string {
  const version = findEdgexVersion(request.version, target);
  const standard = catalogue.parts(request.edition)?.components.map((component) => component.name);
  const usual = version ? edgexComponents(version, request.admin.spec?.security ?? false) : [];
  const cause = `Nothing describes the component ${quote(name)}.`;
  if (standard === undefined && usual.includes(name)) {
    return `${cause} ${needsCatalogue(request, catalogue)}`;
  }
  const advice = `Correct its name, or describe it in the ConfigMap ${frameworkName}.`;
  return `${cause} ${suggestOr(name, [...usual, ...(standard ?? [])], advice)}`;
}
