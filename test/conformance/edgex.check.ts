import { readFileSync } from 'node:fs';
import {
  allEdgexVersions,
  defaultEdgexVersion,
  edgexComponents,
  iotDock,
} from '@yurt-toolkit/core/kinds';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';

const folder = new URL('../../../shared/third-party/edgex/', import.meta.url);
const read = (file) => readFileSync(new URL(file, folder), 'utf8');
const sortedNames = (items) => items.map(({ name }) => name).sort();
const manifest = load(read('manifest.yaml'));
const catalogues = [
  { security: false, versions: JSON.parse(read('config-nosecty.json')).versions },
  { security: true, versions: JSON.parse(read('config.json')).versions },
];

it("knows the versions of OpenYurt's catalogue, and its default", () => {
  expect(sortedNames(allEdgexVersions)).toEqual(sortedNames(manifest.versions));
  const newest = defaultEdgexVersion({ openyurt: '1.7', kubernetes: 34 });
  expect(newest.name).toBe(manifest.latestVersion);
});

describe.each(allEdgexVersions)('$name', (version) => {
  it('has the same required components', () => {
    const { requiredComponents } = manifest.versions.find(({ name }) => name === version.name);
    expect(version.required.toSorted()).toEqual(requiredComponents.toSorted());
  });

  it.each(catalogues)('has the same components with security $security', (catalogue) => {
    const { components } = catalogue.versions.find((each) => each.versionName === version.name);
    // Secure hanoi has an entry without a name.
    const theirs = [...sortedNames(components).filter(Boolean), iotDock];
    expect(edgexComponents(version, catalogue.security).sort()).toEqual(theirs.sort());
  });
});
