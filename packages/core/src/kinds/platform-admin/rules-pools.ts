import { hasTrait } from '@yurt-toolkit/schemas';
import { Field } from '../../kubernetes/index.js';
import { type Path, quote, quoteSome } from '../../model/index.js';
import { checkPoolExists, repeatFinder } from '../shared/checks.js';
import { earlierRival, lookupBy } from '../shared/lookup.js';
import { relatedTo, type Rule, type RuleContext } from '../shared/rule.js';
import { type PlatformAdmin, poolsOfAdmin as poolsOf } from './edgex/request.js';

const adminsOfPool = lookupBy<PlatformAdmin>(poolsOf);

function poolsPath(admin: PlatformAdmin): Path {
  return ['spec', admin.apiVersion === 'iot.openyurt.io/v1beta1' ? 'nodepools' : 'poolName'];
}

export const checkAdminPools: Rule<PlatformAdmin> = (admin, context) => {
  const isList = admin.apiVersion === 'iot.openyurt.io/v1beta1';
  const field = Field.of(poolsPath(admin), context.report);
  const pools = poolsOf(admin);
  if (pools.length === 0 && !isList) field.missing('Name the NodePool that EdgeX is to run in.');
  if (pools.length === 0 && isList) {
    const message = 'No pool is listed, so EdgeX runs nowhere. Add a NodePool under "nodepools".';
    field.report('no-pool-listed', message);
  }

  const isNew = repeatFinder('pool');
  pools.forEach((pool, index) => {
    const item = isList ? field.at(index) : field;
    if (!isNew(pool, item)) return;
    const refused = hasTrait(context.target, 'platformAdminHasWebhook');
    checkPoolExists(pool, item.path, context, { consequence: 'EdgeX cannot run there', refused });
    checkPoolIsFree(admin, pool, item, context);
  });

  if (new Set(pools).size > 1 && hasTrait(context.target, 'platformAdminMiscountsPools')) {
    const message = `OpenYurt ${context.target.openyurt} counts each component once per pool, so this PlatformAdmin runs but never reports ready. Write one per pool, or use the embedded controller.`;
    field.report('platformadmin-never-ready', message);
  }
};

function checkPoolIsFree(
  admin: PlatformAdmin,
  pool: string,
  field: Field,
  { scope, target }: RuleContext<PlatformAdmin>,
): void {
  const rival = earlierRival(admin, adminsOfPool(scope.all('PlatformAdmin'), pool));
  if (rival === undefined) return;
  const { name = '', namespace } = rival.resource.metadata;
  const escapes = name === admin.metadata.name && hasTrait(target, 'platformAdminsToldByNameAlone');
  const refused = hasTrait(target, 'platformAdminHasWebhook') && !escapes;
  field.report(
    'pool-already-taken',
    `The PlatformAdmin ${quote(namespace ? `${namespace}/${name}` : name)} already runs EdgeX in the pool ${quote(pool)}, and a pool should have only one. Remove the pool from one of them, or merge their components.`,
    {
      severity: refused ? 'error' : 'warning',
      related: relatedTo(rival, 'The other PlatformAdmin.'),
    },
  );
}

const checkRemovedPools: Rule<PlatformAdmin> = (admin, context) => {
  const { previous, scope, target, report } = context;
  if (previous === undefined || !hasTrait(target, 'platformAdminKeepsRemovedPools')) return;
  const kept = new Set(poolsOf(admin));
  const removed = poolsOf(previous).filter(
    (pool) => !kept.has(pool) && (!scope.complete || scope.find('NodePool', pool)),
  );
  if (removed.length === 0) return;
  const message = `OpenYurt ${target.openyurt} leaves EdgeX running in ${quoteSome(removed)}. Take the pool out of each component's YurtAppSet as well.`;
  report({ rule: 'change-not-applied', path: poolsPath(admin), message });
};

export const adminPoolRules = [checkAdminPools, checkRemovedPools];
