import picocolors from 'picocolors';

export const colour = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());

/** Text from users and agents may hold escape sequences, and a terminal would obey them. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function printError(message: string): void {
  process.stderr.write(`${message.split('\n').map(inert).join('\n')}\n`);
}
