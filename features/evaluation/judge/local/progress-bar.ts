const WIDTH = 30;
const MEGABYTE = 1_000_000;

/** On a terminal, one line that is written over. In a log, a line for each tenth. It shows nothing until it advances. */
export function progressBar(title: string, totalBytes: number): (bytes: number) => void {
  const { isTTY } = process.stderr;
  const steps = isTTY ? 100 : 10;
  let [doneBytes, shownStep] = [0, -1];
  return (bytes) => {
    doneBytes += bytes;
    const share = Math.min(1, doneBytes / totalBytes);
    const step = Math.floor(share * steps);
    if (step === shownStep) return;
    if (shownStep < 0) process.stderr.write(`${title}\n`);
    shownStep = step;
    const bar = '#'.repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, '.');
    const size = `${Math.round(doneBytes / MEGABYTE)} of ${Math.round(totalBytes / MEGABYTE)} MB`;
    process.stderr.write(`[${bar}] ${size}${isTTY && share < 1 ? '\r' : '\n'}`);
  };
}
