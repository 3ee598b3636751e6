import { quote } from '../model/index.js';
import type { Field } from './field.js';

export const highestPort = 65535;

/** An IPv4 or IPv6 address. As in Kubernetes' older fields, leading zeros are allowed. */
export function isIpAddress(text: string): boolean {
  return isIpv4(text) || isIpv6(text);
}

export function checkIpAddress(address: string, field: Field): void {
  if (isIpAddress(address)) return;
  const message = `${quote(address)} is not an IP address. Write it as "192.0.2.10" or "2001:db8::10", with no host name, port or prefix length.`;
  field.report('invalid-ip-address', message);
}

function isIpv4(text: string): boolean {
  return /^\d+\.\d+\.\d+\.\d+$/.test(text) && text.split('.').every((part) => Number(part) <= 255);
}

function isIpv6(text: string): boolean {
  const lastGroup = text.lastIndexOf(':') + 1;
  const hexadecimal = isIpv4(text.slice(lastGroup)) ? `${text.slice(0, lastGroup)}0:0` : text;
  const halves = hexadecimal.split('::');
  const groups = halves.flatMap((half) => (half === '' ? [] : half.split(':')));
  const isComplete = halves.length === 1 ? groups.length === 8 : groups.length < 8;
  return (
    halves.length <= 2 && isComplete && groups.every((group) => /^0*[\da-f]{1,4}$/i.test(group))
  );
}
