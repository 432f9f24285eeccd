import { type Attributes, type Context, type Span, trace } from '@opentelemetry/api';
import type { ReadableSpan, SpanProcessor } from '@opentelemetry/sdk-trace-base';
import { GEN_AI, MUSTER } from './names.ts';

export type SpanOutlet = (span: ReadableSpan) => void;

/** What the spans below an activity find out, and its own span should say too. */
const RAISED = [GEN_AI.requestModel, MUSTER.promptHash, MUSTER.planHash];

/** Polling makes dozens of these a second, and they explain nothing. */
const NOISE = /^(QueryWorkflow|DescribeWorkflow)/;

interface Family {
  outlet: SpanOutlet;
  inherited: Attributes;
  raised: Attributes;
}

/** A process has one tracer provider and may have several stores, so a span goes where its parent does. */
class Router implements SpanProcessor {
  readonly #families = new WeakMap<object, Family>();
  #outlets: SpanOutlet[] = [];

  /** The latest outlet also gets the spans that have no family, until the returned function is called. */
  open(outlet: SpanOutlet): () => void {
    this.#outlets.push(outlet);
    return () => {
      this.#outlets = this.#outlets.filter((other) => other !== outlet);
    };
  }

  /** `span` and all below it get `inherited`, and go to `outlet`. What it returns fills up as they end. */
  adopt(span: Span, outlet: SpanOutlet, inherited: Attributes): Attributes {
    const raised = {};
    this.#families.set(span.setAttributes(inherited), { outlet, inherited, raised });
    return raised;
  }

  onStart(span: Span & ReadableSpan, parentContext: Context): void {
    const parent = trace.getSpan(parentContext);
    const family = parent && this.#families.get(parent);
    if (!family) return;
    this.#families.set(span, family);
    span.setAttributes({ ...family.inherited, ...span.attributes });
  }

  onEnd(span: ReadableSpan): void {
    const family = this.#families.get(span);
    if (family) {
      for (const name of RAISED) if (name in span.attributes) family.raised[name] = span.attributes[name];
      family.outlet(span);
    } else if (!NOISE.test(span.name)) {
      this.#outlets.at(-1)?.(span);
    }
  }

  async forceFlush(): Promise<void> {}

  async shutdown(): Promise<void> {}
}

export const router = new Router();
