import { hasTrait } from '@yurt-toolkit/schemas';
import { type Finding, mapPaths } from '../../../model/index.js';
import { checkDaemonTemplate } from '../../app-daemon/rules.js';
import { checkConvertedSet, checkTopology } from '../../app-set/rules-topology.js';
import { checkTweaks } from '../../app-set/rules-tweaks.js';
import { staleLegacy, writtenForm } from '../../app-set/stored-form.js';
import { asConverted } from '../../app-set/upstream-conversion.js';
import { renderPlanAsRun, tooManyPatches, withItsOverrider } from '../render/render-plan.js';
import {
  isBetaSet,
  isConverted,
  isTopologySet,
  runsAsBeta,
  templateOf,
  type WorkloadResource,
} from '../render/resource.js';
import { type Context, nameOf, type RuleContext } from '../rule.js';
import { Findings } from './findings.js';
import { checkGeneratedNames, checkOwnerName } from './names.js';
import { checkPlaceholders } from './placeholders.js';
import { checkPoolChoice } from './pool-choice.js';
import { runRenderRules } from './render-rules.js';
import { checkRenders } from './renders.js';
import { checkSteps } from './steps.js';
import { checkTemplate } from './template.js';
import { reportOfWorkloads } from './unreached.js';
import { checkUpdate } from './update.js';
import { checkAsWebhook } from './webhook.js';

/** Judges a YurtAppSet, a UnitedDeployment or a YurtAppDaemon. */
export function checkWorkloadResource(
  stored: WorkloadResource,
  { target, scope, settings, spelling, previous, report }: RuleContext<WorkloadResource>,
): void {
  const stale = staleLegacy(stored);
  if (stale) report(stale);
  const { resource, storedPath } = writtenForm(stored);
  const findings = new Findings();
  const old = previous && writtenForm(previous).resource;
  checkWritten(resource, old, { target, scope, settings, spelling, report: findings.report });
  for (const finding of findings.all()) {
    report(storedPath ? mapPaths(finding, storedPath) : finding);
  }
}

function checkWritten(
  written: WorkloadResource,
  previous: WorkloadResource | undefined,
  context: Context,
): void {
  const { target, scope, report } = context;
  if (written.spec === undefined) {
    const message = `"spec" is required: without it a ${written.kind} runs nothing. Add it.`;
    report({ rule: 'missing-field', path: ['spec'], message });
    return;
  }
  checkOwnerName(written, context);
  checkHistoryLimit(written, context);
  checkPoolChoice(written, context);
  if (isTopologySet(written) && isConverted(written, target)) checkConvertedSet(written, context);

  const writtenTemplate = templateOf(written);
  if ('rule' in writtenTemplate) {
    report(writtenTemplate);
    return;
  }
  checkPlaceholders(written, context);
  if (isTopologySet(written) && !isConverted(written, target)) {
    checkTopology(written, writtenTemplate, context);
  }
  const plan = renderPlanAsRun(written, scope, target);
  if (plan === undefined) return;
  const ofWorkloads = { ...context, report: reportOfWorkloads(plan, context) };
  // The controller panics only as it builds a workload.
  const ofTemplate = {
    ...context,
    report: (finding: Finding) => (finding.panics ? ofWorkloads : context).report(finding),
  };
  if (written.kind === 'YurtAppDaemon') checkDaemonTemplate(writtenTemplate, ofTemplate);
  if (!checkTemplate(written, writtenTemplate, ofTemplate)) return;

  const excess = tooManyPatches(plan);
  if (excess !== undefined) {
    report(excess);
    return;
  }
  checkGeneratedNames(plan, ofWorkloads);
  if (isBetaSet(written)) checkTweaks(plan, ofWorkloads);
  checkSteps(plan.steps, context);
  checkRenders(plan, ofWorkloads);
  checkAsWebhook(plan, context);
  if (previous !== undefined) checkUpdate(plan, previous, context);
  runRenderRules(withItsOverrider(plan, scope), ofWorkloads, 'resource');
}

function checkHistoryLimit(resource: WorkloadResource, { target, report }: Context): void {
  const limit = resource.spec?.revisionHistoryLimit;
  const path = ['spec', 'revisionHistoryLimit'];
  if (limit !== undefined && limit < 0) {
    const message = `revisionHistoryLimit is how many old revisions to keep, so it cannot be ${limit}. Use 0 or more, or leave it out for 10.`;
    const isDropped = asConverted(resource, target).spec?.revisionHistoryLimit === undefined;
    report({ rule: 'out-of-range', path, message, ...(isDropped && { severity: 'warning' }) });
  }
  const isDereferenced =
    resource.kind !== 'UnitedDeployment' &&
    !runsAsBeta(resource, target) &&
    hasTrait(target, 'needsHistoryLimit');
  if (limit === undefined && isDereferenced) {
    const message = `${nameOf(target)} relies on its webhook to fill in revisionHistoryLimit, and its manager crashes on a ${resource.kind} that was stored while the webhook was not yet installed. Set it to 10.`;
    report({ rule: 'history-limit-left-to-webhook', path, message });
  }
}
