import type { Release } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import { filesOf, readRuleFixtures } from '../../../../scripts/rule-fixtures.js';
import { catalogue, catalogueSections } from '../engine/index.js';
import { parseKubernetesVersion, parseOpenYurtVersion } from '../schema/index.js';
import { check, fixed, problems } from '../testing/index.js';

const fixtures = readRuleFixtures();

describe('the catalogue', () => {
  it('has one fixture for each rule', () => {
    expect(Object.keys(fixtures).sort()).toEqual(Object.keys(catalogue).sort());
  });

  it('has each id once, in kebab case', () => {
    const ids = Object.values(catalogueSections).flatMap((section) => Object.keys(section));
    expect(ids).toEqual([...new Set(ids)]);
    expect(ids.filter((id) => !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id))).toEqual([]);
  });
});

// Those with several files need kustomize: see test/kustomize/. Others need a server: see test/cluster/.
const ofOneFile = Object.entries(fixtures).filter(
  ([, { wrong, server }]) => filesOf(wrong).size === 0 && !server,
);

describe.each(ofOneFile)('%s', (rule, fixture) => {
  const options = {
    openyurt: parseOpenYurtVersion(fixture.openyurt ?? 'auto'),
    kubernetes: fixture.kubernetes ? parseKubernetesVersion(fixture.kubernetes) : undefined,
    complete: fixture.cluster,
    stored: fixture.update ? fixture.right : undefined,
    migrate: fixture.migrate as Release | undefined,
  };

  it('finds the wrong example’s marked lines, and nothing else', () => {
    const found = check(fixture.wrong, options).filter(
      (diagnostic) => diagnostic.rule === rule || diagnostic.severity !== 'info',
    );
    expect(fixture.lines).not.toEqual([]);
    expect(found.map((diagnostic) => `${diagnostic.line} ${diagnostic.rule}`)).toEqual(
      fixture.lines.map((line) => `${line} ${rule}`),
    );
    for (const { message } of found) expect(message).toMatch(/^[^\n]+[.?]$/);
  });

  it('is silent on the right example', () => {
    expect(problems(fixture.right, options)).toEqual([]);
    expect(check(fixture.right, options).map((found) => found.rule)).not.toContain(rule);
  });

  it('leaves only what it cannot repair, and repairs nothing the second time', () => {
    const unrepairable = check(fixture.wrong, options).filter(
      ({ fix, severity }) => !fix && severity !== 'info',
    );
    const repaired = fixed(fixture.wrong, options);
    expect(problems(repaired, options)).toHaveLength(unrepairable.length);
    expect(fixed(repaired, options)).toBe(repaired);
  });
});
