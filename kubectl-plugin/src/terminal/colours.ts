import { styleText } from 'node:util';
import { isTerminal, stdout } from './streams.js';

const styles = ['bold', 'dim', 'red', 'green', 'yellow', 'blue', 'cyan'] as const;

export type Colours = Readonly<Record<(typeof styles)[number], (text: string) => string>>;

/** Colour is for terminals. `FORCE_COLOR` asks for it anywhere, and `NO_COLOR` overrules both. */
export function coloursFor(stream: NodeJS.WriteStream): Colours {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  const wanted = FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : isTerminal(stream);
  const painters = styles.map((style) => [
    style,
    (text: string) =>
      wanted && !NO_COLOR ? styleText(style, text, { validateStream: false }) : text,
  ]);
  return Object.fromEntries(painters) as Colours;
}

/** For a command's result. */
export const colours = coloursFor(stdout);
