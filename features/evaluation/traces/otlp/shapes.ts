import { z } from 'zod';
import { TRACE_LIMITS } from '../limits.ts';
import { attributesSchema } from './attributes.ts';

const LATEST_NANOS = 2 ** 64;

/** Protobuf's JSON leaves an empty list out, or gives it as null. The items are left to be read one by one. */
const rawListSchema = z
  .custom<unknown[]>(Array.isArray, 'must be a list')
  .nullish()
  .transform((items) => items ?? []);

const textSchema = z
  .string('must be text')
  .nullish()
  .transform((text) => text ?? '');

/** In lower-case hex, or null if it is empty or all zeros. An id in hex never has the length of one in base64. */
function idSchema(bytes: number): z.ZodType<string | null> {
  const hex = new RegExp(`^[0-9a-f]{${2 * bytes}}$`, 'i');
  const base64 = new RegExp(`^[\\w+/-]{${Math.ceil((4 * bytes) / 3)}}={0,2}$`);
  return textSchema
    .transform((id) => id.trim())
    .refine((id) => id === '' || hex.test(id) || base64.test(id), `must be ${bytes} bytes, in hex or base64`)
    .transform((id) => Buffer.from(id, hex.test(id) ? 'hex' : 'base64').toString('hex'))
    .transform((id) => (/^0*$/.test(id) ? null : id));
}

const presentSchema = z.string('is missing or all zeros');

/** In milliseconds, to the microsecond. */
const timeSchema = z.coerce
  .number('must be nanoseconds since 1970')
  .refine((nanos) => nanos >= 0 && nanos <= LATEST_NANOS, 'must be nanoseconds since 1970')
  .optional()
  .transform((nanos = 0) => Math.round(nanos / 1_000) / 1_000);

export const otlpSpanSchema = z.object(
  {
    traceId: idSchema(16).pipe(presentSchema),
    spanId: idSchema(8).pipe(presentSchema),
    parentSpanId: idSchema(8),
    name: textSchema,
    startTimeUnixNano: timeSchema,
    endTimeUnixNano: timeSchema,
    attributes: attributesSchema,
    events: rawListSchema
      .refine(({ length }) => length <= TRACE_LIMITS.events, `is over the limit of ${TRACE_LIMITS.events}`)
      .pipe(z.array(z.object({ name: textSchema, attributes: attributesSchema }, 'must be an object'))),
    status: z
      .object({ code: z.union([z.number(), z.string()]).nullish(), message: textSchema })
      .nullish()
      .transform((status) => ({
        failed: /^(2|(STATUS_CODE_)?ERROR)$/i.test(String(status?.code)),
        message: status?.message ?? '',
      })),
  },
  'must be an object',
);

export type OtlpSpan = z.infer<typeof otlpSpanSchema>;

/** A document is one request, or a list of them. */
export const requestsSchema = z.unknown().transform((given): unknown[] => (Array.isArray(given) ? given : [given]));

export const otlpRequestSchema = z.object({ resourceSpans: rawListSchema, batches: rawListSchema });

export const otlpResourceSchema = z.object(
  {
    resource: z.object({ attributes: attributesSchema }, 'must be an object').nullish(),
    scopeSpans: rawListSchema,
    /** What `scopeSpans` was once called, as older versions of Tempo still do. */
    instrumentationLibrarySpans: rawListSchema,
  },
  'must have an object for each resource',
);

export const otlpScopeSchema = z.object({ spans: rawListSchema }, 'must have an object for each scope');
