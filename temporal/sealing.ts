import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import {
  type DataConverter,
  defaultPayloadConverter,
  type Payload,
  type PayloadCodec,
  type SerializationContext,
} from '@temporalio/common';
import { packagePath } from '../files/package-path.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SEALED = 'binary/muster-sealed';

/**
 * Encrypts and authenticates every payload with a key that comes from the store's secret. So whoever can reach Temporal
 * but not the store can read no secret from a history, and can make up no state, result or request.
 */
export class Sealer implements PayloadCodec {
  readonly #key: Buffer;

  constructor(secret: string) {
    this.#key = createHmac('sha256', secret).update('temporal-payloads').digest();
  }

  get dataConverter(): DataConverter {
    return { payloadCodecs: [this], failureConverterPath: packagePath('dist', 'workflows', 'failure-converter.js') };
  }

  async encode(payloads: Payload[], context?: SerializationContext): Promise<Payload[]> {
    return payloads.map(({ metadata, data }) => {
      const labels = { workflow: Buffer.from(context?.workflowId ?? ''), inner: Buffer.from(metadata?.encoding ?? []) };
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(labelsOf(labels));
      const sealed = Buffer.concat([
        nonce,
        cipher.update(data ?? Buffer.alloc(0)),
        cipher.final(),
        cipher.getAuthTag(),
      ]);
      return { metadata: { encoding: Buffer.from(SEALED), ...labels }, data: sealed };
    });
  }

  /** What is not sealed, or was sealed for another workflow, becomes undefined. Throwing would stall the workflow. */
  async decode(payloads: Payload[], context?: SerializationContext): Promise<Payload[]> {
    return payloads.map(
      (payload) => this.open(payload, context?.workflowId) ?? defaultPayloadConverter.toPayload(undefined),
    );
  }

  /** Null unless it was sealed with this key and, if one is given, for this workflow. */
  open({ metadata, data }: Payload, workflowId?: string): Payload | null {
    const { workflow, inner } = metadata ?? {};
    if (!workflow || !inner || !data) return null;
    if (workflowId !== undefined && Buffer.from(workflow).toString() !== workflowId) return null;
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, data.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(labelsOf({ workflow, inner })).setAuthTag(data.subarray(-TAG_BYTES));
      const opened = Buffer.concat([decipher.update(data.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return { metadata: { encoding: inner }, data: opened };
    } catch {
      return null;
    }
  }

  /** Opens every payload inside a history or a description, in place, and gives failures their words back. */
  openAll<Message>(message: Message): Message {
    if (typeof message !== 'object' || message === null || message instanceof Uint8Array) return message;
    for (const part of Object.values(message)) this.openAll(part);
    const { metadata, encodedAttributes } = message as Payload & { encodedAttributes?: Payload };
    if (metadata?.inner) Object.assign(message, this.open(message) ?? defaultPayloadConverter.toPayload(undefined));
    if (encodedAttributes?.metadata?.encoding) {
      Object.assign(message, {
        message: defaultPayloadConverter.fromPayload<{ message?: string }>(encodedAttributes)?.message,
      });
    }
    return message;
  }
}

function labelsOf({ workflow, inner }: Record<'workflow' | 'inner', Uint8Array>): Buffer {
  return Buffer.concat([inner, Buffer.of(0), workflow]);
}
