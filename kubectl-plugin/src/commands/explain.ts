import { isRuleId } from '@yurt-toolkit/core/engine';
import { UserError } from '@yurt-toolkit/core/model';
import { explainField } from '@yurt-toolkit/core/schema';
import { unknownRuleMessage } from '@yurt-toolkit/workspace';
import type { ExplainOptions } from '../definitions/explain.js';
import { clusterFindings, formatClusterFinding } from '../explain/cluster-findings.js';
import { formatField } from '../explain/field.js';
import { formatOverview } from '../explain/overview.js';
import { formatRule } from '../explain/rule.js';
import { settingsHere } from '../input/index.js';
import { print } from '../terminal/index.js';

export function run([subject]: string[], options: ExplainOptions): Promise<void> {
  return print(explain(subject, options));
}

function explain(subject: string | undefined, options: ExplainOptions): string {
  if (subject === undefined) return formatOverview();
  if (isRuleId(subject)) return formatRule(subject);
  const meaning = clusterFindings.get(subject);
  if (meaning !== undefined) return formatClusterFinding(subject, meaning);
  // Every rule id has a hyphen, and no kind has.
  if (/^[^.]*-/.test(subject)) throw new UserError(unknownRuleMessage(subject));
  const settings = settingsHere(options);
  return formatField(explainField(subject, { apiVersion: options.apiVersion, settings }));
}
