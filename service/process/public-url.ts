import { z } from 'zod';

/** The path goes into pages and scripts as it is, so it may hold nothing that would need quoting there. */
const PLAIN_PATH = /^(\/[\w~-][\w.~-]*)*\/?$/;

/** A proxy may take the path off or leave it on. Under one of these, the server could not tell which it had done. */
const OWN_FOLDERS = /^\/(api|auth|v1|_next|evaluation)(\/|$)/;

/** The address at which people reach the server. Its path ends in a slash, so relative addresses resolve below it. */
export const publicUrlSchema = z
  .url({ protocol: /^https?$/, error: 'give an address that starts with https:// or http://' })
  .transform((text) => new URL(text))
  .refine(
    (url) => !(url.username || url.password || url.search || url.hash),
    'give no user, password, query or fragment',
  )
  .refine(({ pathname }) => PLAIN_PATH.test(pathname), 'its path may hold only letters, digits and - _ . ~')
  .refine(
    ({ pathname }) => !OWN_FOLDERS.test(pathname),
    'its path may not start with api, auth, v1, _next or evaluation',
  )
  .transform(({ origin, pathname }) => new URL(pathname.replace(/\/?$/, '/'), origin));

/** Such as `/muster`, or else empty. */
export function basePathOf(publicUrl: URL | undefined): string {
  return publicUrl?.pathname.slice(0, -1) ?? '';
}
