import { z } from 'zod';

export type Attributes = Record<string, unknown>;

const LATEST_NANOS = 2 ** 64;

/** Protobuf's JSON leaves an empty field out, or gives it as null. Reading stops at the first bad item of millions. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .custom<unknown[]>(Array.isArray, 'must be a list')
    .nullish()
    .transform((given, context) => {
      const items: Item[] = [];
      for (const one of given ?? []) {
        const parsed = item.safeParse(one);
        if (!parsed.success) {
          const { message = '', path = [] } = parsed.error.issues[0] ?? {};
          context.addIssue({ code: 'custom', message, path: [items.length, ...path] });
          return z.NEVER;
        }
        items.push(parsed.data);
      }
      return items;
    });
}

const textSchema = z
  .string('must be text')
  .nullish()
  .transform((text) => text ?? '');

/** One that a double cannot hold stays text. */
const numberSchema = z
  .union([z.number(), z.string()], 'must be a number')
  .transform((given) => (Math.abs(Number(given)) <= Number.MAX_SAFE_INTEGER ? Number(given) : given));

const valueSchema: z.ZodType<unknown> = z.lazy(() =>
  z
    .object(
      {
        stringValue: z.string('must be text').nullish(),
        boolValue: z.boolean('must be true or false').nullish(),
        intValue: numberSchema.nullish(),
        doubleValue: numberSchema.nullish(),
        bytesValue: z.string('must be text').nullish(),
        arrayValue: z.object({ values: listOf(valueSchema) }).nullish(),
        kvlistValue: z.object({ values: attributesSchema }).nullish(),
      },
      'must be such as {"stringValue": "…"}',
    )
    .nullish()
    .transform((given) => {
      const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = given ?? {};
      const plain = stringValue ?? boolValue ?? intValue ?? doubleValue ?? bytesValue;
      return plain ?? arrayValue?.values ?? kvlistValue?.values ?? null;
    }),
);

const attributesSchema: z.ZodType<Attributes> = listOf(
  z.object({ key: textSchema, value: valueSchema }, 'must have a key and a value'),
).transform((pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, value])));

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
    events: listOf(z.object({ name: textSchema, attributes: attributesSchema })),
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

const scopesSchema = listOf(z.object({ spans: listOf(z.unknown()) }));

/** The spans are left to be read one by one, so that a bad one does not take the others with it. */
const resourcesSchema = listOf(
  z.object({
    resource: z.object({ attributes: attributesSchema }).nullish(),
    scopeSpans: scopesSchema,
    /** What `scopeSpans` was called before OTLP 0.15, and in Tempo for longer. */
    instrumentationLibrarySpans: scopesSchema,
  }),
);

export const otlpRequestSchema = z.object({ resourceSpans: resourcesSchema, batches: resourcesSchema });
