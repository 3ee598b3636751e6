import type { Target, YurtStaticSetV1alpha1 } from '@yurt-toolkit/schemas';
import {
  checkChoice,
  type Field,
  isConfigMapKey,
  longestSubdomain,
} from '../../kubernetes/index.js';
import { deepEqual, quote } from '../../model/index.js';
import { checkStoredObject, specOf } from '../shared/checks.js';
import { relatedTo, type Rule } from '../shared/rule.js';
import { isStrategy, rollingUpgrade, withStaticSetDefaults } from './defaults.js';
import { checkPodAsWebhook } from './rules-pod.js';

type StaticSet = YurtStaticSetV1alpha1;

export const upgradeStrategies = [rollingUpgrade, 'OTA'];
const configMapPrefix = 'yurt-static-set-';

/** What the webhook refuses, the pod aside. */
const checkStaticSetAdmission: Rule<StaticSet> = ({ spec }, context) => {
  const field = specOf(context);
  if (!spec?.staticPodManifest) {
    field.at('staticPodManifest').missing(`Name the pod's file on the node, without ".yaml".`);
  }
  const type = spec?.upgradeStrategy?.type;
  if (type && strategyOf(type, context.target) === undefined) {
    checkChoice(type, field.at('upgradeStrategy', 'type'), upgradeStrategies);
  }
};

function strategyOf(type: string | undefined, target: Target): string | undefined {
  return upgradeStrategies.find((strategy) => isStrategy(type || rollingUpgrade, strategy, target));
}

const checkManifestName: Rule<StaticSet> = ({ spec }, context) => {
  const name = spec?.staticPodManifest;
  if (!name) return;
  const field = specOf(context).at('staticPodManifest');
  const bare = name.replace(/^.*\//s, '').replace(/\.ya?ml$/, '');
  const details = isConfigMapKey(bare) ? { repair: field.changeTo(bare) } : {};
  if (!isConfigMapKey(name)) {
    const message = `${quote(name)} cannot be a ConfigMap key, so the pod is never upgraded. Give the file's name alone, without its folder or ".yaml", in letters, digits, "-", "_" and ".".`;
    field.report('invalid-manifest-name', message, details);
  } else if (bare !== name) {
    const message = `The upgrade adds ".yaml" itself, and would look for ${quote(`${name}.yaml`)} on the node. Write ${quote(bare)}.`;
    field.report('manifest-name-with-extension', message, details);
  }
};

const checkMaxUnavailable: Rule<StaticSet> = ({ spec }, context) => {
  const { type, maxUnavailable } = spec?.upgradeStrategy ?? {};
  if (maxUnavailable === undefined) return;
  const field = specOf(context).at('upgradeStrategy', 'maxUnavailable');
  if (strategyOf(type, context.target) === 'OTA') {
    const message = `OTA upgrades are started on each node, so "maxUnavailable" has no effect. Remove it, or use ${rollingUpgrade}.`;
    field.report('ignored-setting', message, { anchor: 'key' });
  } else {
    checkBatchSize(maxUnavailable, field);
  }
};

function checkBatchSize(size: string | number, field: Field): void {
  const next = 'Write a number of nodes from 1, or a percentage such as "10%".';
  if (typeof size === 'string' && !/^[+-]?\d+%$/.test(size)) {
    const message = `The text ${quote(size)} is not a percentage, so every upgrade fails. ${next}`;
    const isNumber = /^[1-9]\d{0,8}$/.test(size);
    const details = isNumber ? { repair: field.changeTo(Number(size)) } : {};
    field.report('invalid-max-unavailable', message, details);
  } else if (Number.parseInt(String(size)) <= 0) {
    const message = `With ${quote(size)}, no node is ever upgraded. ${next}`;
    field.report('invalid-max-unavailable', message);
  }
}

const checkSetName: Rule<StaticSet> = ({ metadata: { name = '' } }, { report }) => {
  const room = longestSubdomain - configMapPrefix.length;
  if (name.length <= room || name.length > longestSubdomain) return;
  const message = `The set's ConfigMap is named ${quote(configMapPrefix)} and this name, which is too long for that. Shorten it to ${room} characters.`;
  report({ rule: 'invalid-name', path: ['metadata', 'name'], message });
};

const checkSimilarNames: Rule<StaticSet> = ({ metadata }, { scope, report }) => {
  const { name = '', namespace } = metadata;
  for (const { index } of name.matchAll(/-/g)) {
    const shorter = scope.find('YurtStaticSet', name.slice(0, index), namespace);
    if (shorter === undefined) continue;
    report({
      rule: 'static-set-names-overlap',
      path: ['metadata', 'name'],
      message: `During an upgrade, the set ${quote(name.slice(0, index))} takes this set's workers for its own, since this name starts with that one. Upgrade the two one after the other.`,
      related: relatedTo(shorter, 'The other set.'),
    });
  }
};

const checkStaticSetUpdate: Rule<StaticSet> = (set, context) => {
  const { previous, target } = context;
  if (previous === undefined) return;
  checkStoredObject(set, context, (object, quietContext) => {
    checkStaticSetAdmission(object, quietContext);
    checkPodAsWebhook(object, quietContext);
  });
  const [now, before] = [
    withStaticSetDefaults(set, target).spec,
    withStaticSetDefaults(previous, target).spec,
  ];
  if (!now?.staticPodManifest || now.staticPodManifest === before?.staticPodManifest) return;
  const podOf = (spec: typeof before): unknown => [
    spec?.template?.spec,
    { ...spec?.template?.metadata, namespace: undefined, creationTimestamp: undefined },
  ];
  if (!deepEqual(podOf(now), podOf(before))) return;
  const message =
    'The ConfigMap is rewritten only when the template changes, so it keeps the old file name. Change the template too, for example by adding an annotation.';
  specOf(context).at('staticPodManifest').report('change-not-applied', message);
};

export const staticSetRules = [
  checkStaticSetAdmission,
  checkManifestName,
  checkMaxUnavailable,
  checkSetName,
  checkSimilarNames,
  checkStaticSetUpdate,
];
