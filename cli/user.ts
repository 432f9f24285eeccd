import { userInfo } from 'node:os';

/** Who the record names for what is done from a terminal. A container may run under an id that has no account. */
export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
