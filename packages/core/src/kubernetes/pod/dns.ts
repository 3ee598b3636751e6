import type { PodDNSConfig, PodSpec } from '@yurt-toolkit/schemas';
import { checkIpAddress } from '../addresses.js';
import { checkEnumOrEmpty, checkRequired } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkDnsSubdomain, longestSubdomain } from '../names.js';

const mostNameservers = 3;
const searchLimits = {
  old: { domains: 6, characters: 256 },
  long: { domains: 32, characters: 2048 },
};
const relaxedSearchLabel = /^_?[a-z0-9](?:[a-z0-9_-]*[a-z0-9])?$/;

export function checkNameResolution(
  { dnsPolicy, dnsConfig, hostAliases }: PodSpec,
  field: Field,
): void {
  checkEnumOrEmpty(dnsPolicy, field.at('dnsPolicy'), 'PodSpec');
  if (dnsPolicy === 'None' && !dnsConfig?.nameservers?.length) {
    const message =
      'With "dnsPolicy: None" the pod has no name server. List one under "dnsConfig.nameservers".';
    const faulty = dnsConfig ? field.at('dnsConfig', 'nameservers') : field.at('dnsPolicy');
    faulty.report('invalid-dns-config', message);
  }
  if (dnsConfig !== undefined) checkDnsConfig(dnsConfig, field.at('dnsConfig'));
  field.each('hostAliases', hostAliases, ({ ip, hostnames }, alias) => {
    if (ip === undefined) alias.at('ip').missing('Give an IP address.');
    else checkIpAddress(ip, alias.at('ip'));
    alias.each('hostnames', hostnames, checkDnsSubdomain);
  });
}

function checkDnsConfig(
  { nameservers = [], searches = [], options }: PodDNSConfig,
  field: Field,
): void {
  if (nameservers.length > mostNameservers) {
    const message = `A pod can have ${mostNameservers} name servers, and this one has ${nameservers.length}. Remove the rest.`;
    field.at('nameservers').report('invalid-dns-config', message);
  }
  field.each('nameservers', nameservers, checkIpAddress);
  const { domains, characters } = searchLimits[field.has('longDnsSearchLists') ? 'long' : 'old'];
  if (searches.length > domains || searches.join(' ').length > characters) {
    const message = `A pod can search ${domains} domains, of ${characters} characters together. Shorten the list.`;
    field.at('searches').report('invalid-dns-config', message);
  }
  field.each('searches', searches, checkSearchDomain);
  field.each('options', options, (option, item) => checkRequired(option, item, ['name']));
}

function checkSearchDomain(search: string, field: Field): void {
  const domain = search.replace(/\.$/, '');
  const isRelaxedForm =
    search === '.' ||
    (domain.length <= longestSubdomain &&
      domain.split('.').every((label) => relaxedSearchLabel.test(label)));
  if (!isRelaxedForm || !field.has('relaxedDnsSearches'))
    checkDnsSubdomain(domain || search, field);
}
