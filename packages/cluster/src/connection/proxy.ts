import { BlockList, isIP } from 'node:net';

const loopback = ['localhost', '127.0.0.0/8', '::1'];

/** The proxy that kubectl would take from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const read = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const proxy = read(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (proxy === '') return undefined;
  const exceptions = [...loopback, ...read('NO_PROXY').toLowerCase().split(',')];
  if (exceptions.some((exception) => covers(exception.trim(), server))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function covers(exception: string, server: URL): boolean {
  const host = server.hostname.replaceAll(/[[\]]/g, '');
  if (exception === '*' || exception === server.host || exception === host) return true;
  if (exception.includes('/')) return isInSubnet(host, exception);
  return exception !== '' && host.endsWith(`.${exception.replace(/^\*?\./, '')}`);
}

function isInSubnet(host: string, subnet: string): boolean {
  const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(subnet) ?? [];
  const version = isIP(address);
  if (version === 0 || version !== isIP(host)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(address, Math.min(Number(bits), version === 4 ? 32 : 128), family);
  return list.check(host, family);
}
