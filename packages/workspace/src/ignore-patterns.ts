const wildcards: Readonly<Record<string, string>> = {
  '**/': '(?:.*/)?',
  '**': '.*',
  '*': '[^/]*',
  '?': '[^/]',
};

/**
 * Compiles a pattern of `.gitignore`'s form, without `!` and character classes. It is matched
 * against forward-slash relative paths, in which a folder ends with a slash.
 */
export function compileIgnorePattern(pattern: string): RegExp {
  const isAnchored = /\/./.test(pattern);
  const body = pattern
    .replace(/^\.?\//, '')
    .replace(/\*\*\/|\*\*|[*?.+^${}()|[\]\\]/g, (token) => wildcards[token] ?? `\\${token}`);
  const start = isAnchored ? '^' : '(?:^|/)';
  const end = pattern.endsWith('/') ? '' : '(?:/|$)';
  return new RegExp(start + body + end, 's');
}
