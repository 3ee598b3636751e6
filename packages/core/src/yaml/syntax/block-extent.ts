/** The whole lines of a block scalar, blank ones included, and the column where its text starts. */
export function blockExtent(
  text: string,
  headerStart: number,
  indent: number,
): { margin: number; linesStart: number; linesEnd: number } {
  const stated = /^.[-+]?(\d)/.exec(text.slice(headerStart, headerStart + 3))?.[1];
  let margin = Math.max(0, indent) + Number(stated ?? 1);
  let isSettled = stated !== undefined;
  const linesStart = text.indexOf('\n', headerStart) + 1;
  let line = linesStart;
  for (; line < text.length; line = text.indexOf('\n', line) + 1) {
    let first = line;
    while (text[first] === ' ') first++;
    if (!isSettled) margin = Math.max(margin, first - line);
    if (text[first] === '\n' || text[first] === '\r') continue;
    if (first - line < margin || (!isSettled && text[first] === '\t')) break;
    isSettled = true;
  }
  return { margin, linesStart, linesEnd: line };
}
