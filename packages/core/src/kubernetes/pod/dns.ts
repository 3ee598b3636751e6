import type { PodDNSConfig, PodSpec } from '@yurt-toolkit/schemas';
import { checkIpAddress } from '../addresses.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRequired } from '../fields.js';
import { checkDnsSubdomain, longestSubdomain } from '../names.js';
import type { Site } from '../site.js';

const mostNameservers = 3;
const searchLimits = {
  old: { domains: 6, characters: 256 },
  long: { domains: 32, characters: 2048 },
};
const relaxedSearchLabel = /^_?[a-z0-9](?:[a-z0-9_-]*[a-z0-9])?$/;

export function checkNameResolution(
  { dnsPolicy, dnsConfig, hostAliases }: PodSpec,
  site: Site,
): void {
  if (dnsPolicy) checkChoice(dnsPolicy, site.at('dnsPolicy'), choicesOf('PodSpec', 'dnsPolicy'));
  if (dnsPolicy === 'None' && !dnsConfig?.nameservers?.length) {
    const message =
      'With "dnsPolicy: None" the pod has no name server. List one under "dnsConfig.nameservers".';
    const faulty = dnsConfig ? site.at('dnsConfig', 'nameservers') : site.at('dnsPolicy');
    faulty.report('invalid-dns-config', message);
  }
  if (dnsConfig !== undefined) checkDnsConfig(dnsConfig, site.at('dnsConfig'));
  site.each('hostAliases', hostAliases, ({ ip, hostnames }, alias) => {
    if (ip === undefined) alias.at('ip').missing('Give an IP address.');
    else checkIpAddress(ip, alias.at('ip'));
    alias.each('hostnames', hostnames, checkDnsSubdomain);
  });
}

function checkDnsConfig(
  { nameservers = [], searches = [], options }: PodDNSConfig,
  site: Site,
): void {
  if (nameservers.length > mostNameservers) {
    const message = `A pod can have ${mostNameservers} name servers, and this one has ${nameservers.length}. Remove the rest.`;
    site.at('nameservers').report('invalid-dns-config', message);
  }
  site.each('nameservers', nameservers, checkIpAddress);
  const { domains, characters } = searchLimits[site.has('longDnsSearchLists') ? 'long' : 'old'];
  if (searches.length > domains || searches.join(' ').length > characters) {
    const message = `A pod can search ${domains} domains, of ${characters} characters together. Shorten the list.`;
    site.at('searches').report('invalid-dns-config', message);
  }
  site.each('searches', searches, checkSearchDomain);
  site.each('options', options, (option, item) => checkRequired(option, item, ['name']));
}

function checkSearchDomain(search: string, site: Site): void {
  const domain = search.replace(/\.$/, '');
  const isRelaxedForm =
    search === '.' ||
    (domain.length <= longestSubdomain &&
      domain.split('.').every((label) => relaxedSearchLabel.test(label)));
  if (!isRelaxedForm || !site.has('relaxedDnsSearches')) checkDnsSubdomain(domain || search, site);
}
