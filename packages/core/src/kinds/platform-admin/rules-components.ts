import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { type Field, longestLabel } from '../../kubernetes/index.js';
import { joinWords, quote, quoteSome, suggest } from '../../model/index.js';
import { repeatFinder, specOf } from '../shared/checks.js';
import { longestRevisionOwner } from '../shared/render/revision.js';
import type { Rule, RuleContext } from '../shared/rule.js';
import type { PlatformAdmin } from './edgex/request.js';
import {
  allEdgexVersions,
  edgexComponents,
  type EdgexVersion,
  findEdgexVersion,
  iotDock,
  securityServices,
} from './edgex/versions.js';
import { planFor } from './render.js';

export const checkComponents: Rule<PlatformAdmin> = (admin, context) => {
  const { target } = context;
  const { components = [], security = false } = admin.spec ?? {};
  const version = findEdgexVersion(admin.spec?.version, target);
  if (version === undefined) return;
  const field = specOf(context);
  const isNew = repeatFinder('component');
  const skipped = new Set<string>();
  field.each('components', components, ({ name }, item) => {
    const nameField = item.at('name');
    if (!isNew(name, nameField)) return;
    if (name === iotDock) checkDock(version, nameField, target);
    else if (
      !edgexComponents(version, security).includes(name) &&
      !isDescribed(name, admin, context)
    ) {
      skipped.add(name);
      reportComponentName(name, version, security, nameField);
    }
  });

  const names = components.map(({ name }) => name).filter((name) => !skipped.has(name));
  if (security && hasTrait(target, 'platformAdminOmitsSecurityServices')) {
    checkSecurityServices(names, version, field.at('security'));
  }
  if (admin.apiVersion === 'iot.openyurt.io/v1beta1') {
    checkSetNames(admin.metadata.name ?? '', [...version.required, ...names], context);
  }
};

/** Whether a framework or catalogue that is at hand has it. */
function isDescribed(name: string, admin: PlatformAdmin, { scope, target }: RuleContext): boolean {
  const components = scope.edgex && planFor(admin, scope, target).installation?.components;
  return components?.some((component) => component.name === name) ?? false;
}

function reportComponentName(
  name: string,
  version: EdgexVersion,
  security: boolean,
  field: Field,
): void {
  const known = edgexComponents(version, security);
  const cause = `EdgeX ${version.name} has no component ${quote(name)}, so it is skipped.`;
  const others = allEdgexVersions.filter((other) => edgexComponents(other, true).includes(name));
  if (version.secure.includes(name)) {
    const message = `${quote(name)} exists only in secure mode, so it is skipped. Set "security: true", or remove it.`;
    field.report('unknown-edgex-component', message);
  } else if (others.length > 0) {
    const names = others.map((other) => other.name);
    const next = `Remove it, or use a version that has it: ${joinWords(names, 'or')}.`;
    field.report('unknown-edgex-component', `${cause} ${next}`);
  } else {
    const likely = suggest(name, known) ?? suggest(`edgex-${name}`, known);
    const next = likely
      ? `Did you mean ${quote(likely.word)}?`
      : 'If it is your own, describe it in the ConfigMap platformadmin-framework.';
    const details = likely?.certain ? { repair: field.changeTo(likely.word) } : {};
    field.report('unknown-edgex-component', `${cause} ${next}`, details);
  }
}

function checkDock({ name }: EdgexVersion, field: Field, target: Target): void {
  if (name === 'hanoi' || name === 'ireland') {
    const message = `No ${iotDock} supports EdgeX ${name}, so its pod keeps failing. Use "minnesota".`;
    field.report('iot-dock-version-mismatch', message);
  } else if (name === 'napa' && hasTrait(target, 'iotDockTooOldForNapa')) {
    const message = `For EdgeX napa, OpenYurt ${target.openyurt} deploys ${iotDock} v1.4.0, which rejects napa. Use "minnesota", or set a newer image in the ConfigMap platformadmin-framework.`;
    field.report('iot-dock-version-mismatch', message);
  }
}

function checkSecurityServices(names: string[], version: EdgexVersion, field: Field): void {
  const missing = securityServices.filter(
    (service) => version.secure.includes(service) && !names.includes(service),
  );
  if (missing.length === 0) return;
  const message = `Secure mode does not add the services that it depends on. List ${quoteSome(missing)} under "components".`;
  field.report('edgex-security-incomplete', message);
}

function checkSetNames(
  name: string,
  components: readonly string[],
  { report, target }: RuleContext<PlatformAdmin>,
): void {
  const isCertain = !hasTrait(target, 'componentRevisionsKeepWholeName');
  const longestSetName = isCertain ? longestLabel : longestRevisionOwner;
  const longest = components.reduce((a, b) => (b.length > a.length ? b : a));
  const room = longestSetName - longest.length - 1;
  if (name.length <= room) return;
  const next = room > 0 ? `this name to ${room} characters` : "that component's name";
  const outcome = isCertain
    ? 'which no label can hold, so its workloads are refused'
    : 'which leaves too few for its revision label, so its workloads may be refused';
  report({
    rule: 'component-name-too-long',
    // Almost every hash has at least eight of its ten characters.
    ...((isCertain || name.length > room + 2) && { severity: 'error' }),
    path: ['metadata', 'name'],
    message: `The YurtAppSet ${quote(`${name}-${longest}`)} would have more than ${longestSetName} characters, ${outcome}. Shorten ${next}.`,
  });
}
