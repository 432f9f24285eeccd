import { DOMParser, type Element } from '@xmldom/xmldom';
import { detect } from 'chardet';
import { getEncoding } from 'encoding-sniffer';
import { Refusal } from '../protocol/refusal.ts';
import { readBytes, strictDecoder } from './text.ts';

const XML_TAGS = 100_000;

/**
 * Decoded as it declares. XML that declares nothing is UTF-8, but Genius writes whatever its computer uses and never says
 * which, so its files need `detectEncoding`.
 */
export async function readXmlText(file: string, limitBytes: number, { detectEncoding = false } = {}): Promise<string> {
  const bytes = await readBytes(file, limitBytes);
  const defaultEncoding = (detectEncoding && detect(bytes)) || 'utf-8';
  return strictDecoder(file, getEncoding(bytes, { defaultEncoding }))(bytes);
}

/**
 * The root of a user's XML. The parser knows only XML's five built-in entities and fetches nothing, and a file that declares
 * others is refused. With `bareAmpersands`, an "&" that starts no entity stands for itself.
 */
export function parseXml(text: string, file: string, { bareAmpersands = false } = {}): Element {
  if (text.split('<', XML_TAGS + 2).length > XML_TAGS + 1) {
    throw new Refusal('invalid', `${file}: has more than ${XML_TAGS} tags. Split it.`);
  }
  let problem: string | undefined;
  const onError = (level: string, message: string, { locator }: { locator?: { lineNumber?: number } }): void => {
    if (level === 'warning' || (bareAmpersands && /^entity(ref| not found)/i.test(message))) return;
    problem ??= `${file}:${locator?.lineNumber || 1}: is not well-formed XML: ${message.split('\n')[0]?.slice(0, 200)}`;
    throw new Error(problem);
  };
  try {
    const root = new DOMParser({ onError }).parseFromString(text.trimStart(), 'text/xml').documentElement;
    if (root && !root.ownerDocument?.doctype?.internalSubset) return root;
  } catch (error) {
    if (problem === undefined) throw error;
  }
  const entities = `${file}: declares XML entities, which are never expanded. Write their text out, and remove the DOCTYPE.`;
  throw new Refusal('invalid', problem === undefined || text.includes('<!ENTITY') ? entities : problem);
}

/** Names are matched without their namespace, in any letter case. */
export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  const elements = [...(parent?.childNodes ?? [])].filter(
    (node): node is Element => node.nodeType === node.ELEMENT_NODE,
  );
  return elements.filter(({ localName }) => name === undefined || localName?.toLowerCase() === name.toLowerCase());
}
