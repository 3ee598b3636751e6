// Runs the real kustomize: without a shell, and without the flags that let it run plugins.
import { execFile } from 'node:child_process';
import { limits } from '@yurt-toolkit/core/model';

const buildSeconds = 60;

const programs = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;

export type Run = { readonly output: string } | { readonly failure: string };

/** Undefined if neither program is installed. Rejects only if `signal` aborts it. */
export async function runKustomize(
  folder: string,
  flags: readonly string[],
  signal?: AbortSignal,
): Promise<Run | undefined> {
  for (const [program, verb] of programs) {
    const run = await attempt(program, [verb, folder, ...flags], signal);
    if (run !== undefined) return run;
  }
  return undefined;
}

function attempt(program: string, args: string[], signal?: AbortSignal): Promise<Run | undefined> {
  const options = {
    // Windows looks for a program in the working folder first, and that may be the repository.
    cwd: process.platform === 'win32' ? process.env.SystemRoot : undefined,
    env: { ...process.env, GIT_TERMINAL_PROMPT: '0' },
    maxBuffer: limits.fileBytes,
    timeout: buildSeconds * 1000,
    windowsHide: true,
    signal,
  };
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, output, log) => {
      if (error === null) resolve({ output });
      else if (signal?.aborted) reject(new Error('The build was cancelled.', { cause: error }));
      // A folder of the program's name on PATH, or one that may not be searched, gives EACCES.
      else if (error.code === 'ENOENT' || error.code === 'EACCES') resolve(undefined);
      else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        resolve({ failure: `its output is past the limit of ${limits.fileBytes / 2 ** 20} MiB` });
      } else if (error.killed) resolve({ failure: `it takes more than ${buildSeconds} seconds` });
      else resolve({ failure: reasonIn(log) || error.message });
    });
  });
}

/** kustomize wraps its reason in a phrase for each level of the build, after any warnings. */
export function reasonIn(log: string): string {
  const lines = withoutLogRecord(log)
    .split('\n')
    .filter((line) => !line.startsWith('# Warning'));
  const message = lines.join(' ').replace(/\s+/g, ' ').trim();
  return (
    message
      .replace(/^error: (map\[string\]interface \{\}\(nil\): )?/i, '')
      .replace(/^.*(accumulation of path '[^']*': |accumulating (resources|components): )/, '')
      .replace(
        /^accumulation err='.*?(?:accumulating|merging) resources from ('[^']*'): (.*?)': .*$/,
        '$1: $2',
      )
      .replace(/^('[^']*'): evalsymlink failure.*/, '$1 does not exist')
      .replace(/trouble configuring builtin \w+ with config: `.*?`: /, '')
      // These go on to print an object, which may be a Secret.
      .replace(/(?<=ID conflict|^panic): .*|: node contents: .*/, '')
      .replace(/map\[string\]interface \{\}\{.*\}: (?=json: )/, '')
  );
}

/** Some builds of kubectl log the reason as a quoted string, after a time and a process id. */
function withoutLogRecord(log: string): string {
  return log.replace(/^E\d{4} .*?\] "command failed" err="(.*)"$/m, (_, quoted: string) =>
    quoted.replace(/\\(["\\nt])/g, (__, escaped: string) => (/[nt]/.test(escaped) ? ' ' : escaped)),
  );
}
