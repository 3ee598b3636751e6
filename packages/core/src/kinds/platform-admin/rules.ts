import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { checkChoiceOrEmpty, Field } from '../../kubernetes/index.js';
import {
  deepEqual,
  joinWords,
  ownValue,
  quote,
  suggest,
  unknownChoice,
} from '../../model/index.js';
import { checkStoredObject, checkUnenforcedChoice, specOf } from '../shared/checks.js';
import { earlierRival, namespaceOf } from '../shared/lookup.js';
import { nameOf, relatedTo, type Rule, type RuleContext } from '../shared/rule.js';
import { builtInCatalogue } from './edgex/catalogue.js';
import { additionsKeys } from './edgex/keys.js';
import type { PlatformAdmin } from './edgex/request.js';
import { unknownVersion } from './edgex/selection.js';
import { defaultEdgexVersion, edgexVersions, findEdgexVersion } from './edgex/versions.js';
import { adminsIn } from './render.js';
import { checkAdminPools } from './rules-pools.js';

const framework = 'the ConfigMap platformadmin-framework';

const checkPlatform: Rule<PlatformAdmin> = ({ spec }, context) => {
  const { target } = context;
  const hasWebhook = hasTrait(target, 'platformAdminHasWebhook');
  const checkChoice = hasWebhook ? checkChoiceOrEmpty : checkUnenforcedChoice;
  checkChoice(spec?.platform, specOf(context).at('platform'), ['edgex']);

  const field = specOf(context).at('version');
  if (spec?.version) {
    const isLoaded = context.scope.edgex?.catalogue?.required.has(spec.version);
    if (!isLoaded && !findEdgexVersion(spec.version, target)) {
      reportVersion(spec.version, field, context);
    }
  } else if (!hasWebhook) {
    const { name } = defaultEdgexVersion(target);
    field.report(
      'missing-field',
      `OpenYurt ${target.openyurt} never fills in "version", and deploys no EdgeX without it. Set it to ${quote(name)}.`,
      { repair: field.setTo(name, `Set "version" to ${quote(name)}`) },
    );
  }
};

function reportVersion(
  typed: string,
  field: Field,
  { scope, target }: RuleContext<PlatformAdmin>,
): void {
  const versions = edgexVersions(target);
  const names = versions.map(({ name }) => name);
  const number = /^v?(\d+\.\d+)(?:\.\d+)?$/.exec(typed)?.[1];
  const meant = versions.find((version) => version.number === number);
  if (meant !== undefined) {
    const message = `EdgeX versions go by their code names. Write ${quote(meant.name)} for ${meant.number}.`;
    field.report('unknown-value', message, { repair: field.changeTo(meant.name) });
  } else if (suggest(typed, names) || hasTrait(target, 'edgexCatalogueCompiledIn')) {
    field.add(unknownChoice(field.path, typed, names));
  } else {
    field.add(unknownVersion(typed, scope.edgex?.catalogue ?? builtInCatalogue, target));
  }
}

const checkIgnoredSettings: Rule<PlatformAdmin> = (admin, context) => {
  const { target, report } = context;
  if (admin.spec?.imageRegistry && hasTrait(target, 'platformAdminIgnoresRegistry')) {
    const message = `OpenYurt ${target.openyurt} never reads "imageRegistry". Edit the images in ${framework}, or use the embedded controller.`;
    specOf(context).at('imageRegistry').report('ignored-setting', message, { anchor: 'key' });
  }
  if (!hasTrait(target, 'platformAdminIgnoresAdditions')) return;
  for (const key of Object.values(additionsKeys)) {
    if (ownValue(admin.metadata.annotations, key) === undefined) continue;
    Field.of(['metadata', 'annotations', key], report).report(
      'ignored-setting',
      `The annotation ${key} is not read on a v1beta1 PlatformAdmin. Name each extra component under "components", and describe it in ${framework}.`,
      { anchor: 'key' },
    );
  }
};

/** What ends up in the framework, which is written once and then only has components added. */
function frameworkSettings({ spec }: PlatformAdmin, target: Target): Record<string, unknown> {
  const version = findEdgexVersion(spec?.version, target);
  const names = [...(version?.required ?? []), ...(spec?.components ?? []).map(({ name }) => name)];
  return {
    version: version?.name,
    security: spec?.security ?? false,
    components: [...new Set(names)].sort(),
  };
}

function differingSettings(admin: PlatformAdmin, other: PlatformAdmin, target: Target): string[] {
  const [ours, theirs] = [frameworkSettings(admin, target), frameworkSettings(other, target)];
  // An unknown version has a finding of its own.
  if (ours.version === undefined || theirs.version === undefined) return [];
  return Object.keys(ours).filter((field) => !deepEqual(ours[field], theirs[field]));
}

const checkSharedFramework: Rule<PlatformAdmin> = (admin, context) => {
  const { scope, target } = context;
  if (!hasTrait(target, 'platformAdminsShareOneFramework')) return;
  const rival = earlierRival(admin, adminsIn(scope, namespaceOf(admin)));
  const fields = rival ? differingSettings(admin, rival.resource, target) : [];
  if (rival === undefined || fields[0] === undefined) return;
  const message = `This PlatformAdmin differs in ${joinWords(fields, 'and')} from ${quote(rival.resource.metadata.name ?? '')}, but all in a namespace share ${framework} and undo each other's settings. Make them alike, or give each its own namespace.`;
  specOf(context)
    .at(fields[0])
    .report('platformadmins-disagree', message, {
      related: relatedTo(rival, 'The other PlatformAdmin.'),
    });
};

/** Offline it is not known which are new, so a namespace gets one finding. */
const checkCreatedTogether: Rule<PlatformAdmin> = (admin, { scope, target, previous, report }) => {
  const isFatal = hasTrait(target, 'newPlatformAdminsRace') && hasTrait(target, 'panicEndsManager');
  if (!isFatal || previous !== undefined) return;
  const admins = adminsIn(scope, namespaceOf(admin));
  const own = scope.find('PlatformAdmin', admin.metadata.name ?? '', admin.metadata.namespace);
  const first = admins.find(({ place }) => place);
  if (!own?.place || !first || own === first) return;
  if (!scope.complete && own !== admins.find((each) => each.place && each !== first)) return;
  report({
    rule: 'platformadmins-created-together',
    path: ['metadata', 'name'],
    message: `The manager of ${nameOf(target)} can crash if this PlatformAdmin is created at the same time as ${quote(first.resource.metadata.name ?? '')}, since both write ${framework}. Create them a few seconds apart, give each its own namespace, or upgrade to 1.6.1.`,
    related: relatedTo(first, 'The other PlatformAdmin.'),
  });
};

const checkAdminUpdate: Rule<PlatformAdmin> = (admin, context) => {
  const { previous, target } = context;
  if (previous === undefined) return;
  if (hasTrait(target, 'platformAdminJudgesStoredObject')) {
    checkStoredObject(admin, context, (object, quietContext) => {
      checkPlatform(object, quietContext);
      checkAdminPools(object, quietContext);
    });
  }
  if (!hasTrait(target, 'platformAdminKeepsFirstSettings')) return;
  for (const field of differingSettings(admin, previous, target)) {
    if (field === 'components') continue;
    const message = `A new ${quote(field)} does not change the components that already run. Edit them in ${framework}, or create the PlatformAdmin anew.`;
    specOf(context).at(field).report('change-not-applied', message);
  }
};

export const platformAdminRules = [
  checkPlatform,
  checkIgnoredSettings,
  checkSharedFramework,
  checkCreatedTogether,
  checkAdminUpdate,
];
