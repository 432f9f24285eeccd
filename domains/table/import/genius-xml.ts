import type { Element } from '@xmldom/xmldom';
import { sum } from 'd3-array';
import { childrenOf } from '../../../files/xml.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { TABLE_LIMITS } from '../schema.ts';

// The XML of the Genius negotiation platform: a domain lists the issues, and a profile adds one party's utilities.

export interface GeniusFile {
  path: string;
  root: Element;
}

export interface GeniusIssue {
  id: string;
  options: string[];
  element: Element;
}

export interface Profile {
  threshold: number;
  scores: Record<string, number[]>;
}

function refuse({ path }: GeniusFile, element: Element, problem: string): never {
  throw new Refusal('invalid', `${path}:${element.lineNumber ?? 1}: ${problem}`);
}

function attribute(element: Element | undefined, name: string): string | undefined {
  return [...(element?.attributes ?? [])].find((given) => given.name.toLowerCase() === name)?.value.trim();
}

function numberIn(file: GeniusFile, element: Element, name: string): number {
  const text = attribute(element, name);
  const value = text ? Number(text.replace(',', '.')) : Number.NaN;
  if (Number.isFinite(value)) return value;
  return refuse(
    file,
    element,
    `<${element.tagName}> needs a number as its "${name}", and has ${text ? `"${text}"` : 'none'}.`,
  );
}

function within(parent: Element, name: string): Element[] {
  return [...parent.getElementsByTagName('*')].filter(({ localName }) => localName?.toLowerCase() === name);
}

export function issuesIn(file: GeniusFile): GeniusIssue[] {
  const issues = within(file.root, 'issue').map((element) => ({
    id: attribute(element, 'name') ?? refuse(file, element, 'an issue has no name.'),
    options: optionsOf(file, element),
    element,
  }));
  return issues.length > 0 ? issues : refuse(file, file.root, 'has no <issue>.');
}

function typeOf(issue: Element): string {
  return (
    attribute(issue, 'type') ??
    attribute(issue, 'etype') ??
    attribute(issue, 'vtype') ??
    'discrete'
  ).toLowerCase();
}

function optionsOf(file: GeniusFile, issue: Element): string[] {
  const [name, type] = [attribute(issue, 'name'), typeOf(issue)];
  if (type === 'discrete') {
    return childrenOf(issue, 'item').map(
      (item) => attribute(item, 'value') ?? refuse(file, item, 'an item has no value.'),
    );
  }
  if (type !== 'integer') refuse(file, issue, `"${name}" is of the type "${type}". Make it discrete or integer.`);
  const [lowest, highest] = [numberIn(file, issue, 'lowerbound'), numberIn(file, issue, 'upperbound')];
  const length = highest - lowest + 1;
  if (!Number.isInteger(lowest) || !Number.isInteger(length) || length < 1 || length > TABLE_LIMITS.optionsPerIssue) {
    refuse(
      file,
      issue,
      `"${name}" runs from ${lowest} to ${highest}. Give it 1 to ${TABLE_LIMITS.optionsPerIssue} whole numbers.`,
    );
  }
  return Array.from({ length }, (_none, step) => String(lowest + step));
}

/** Genius saves a profile that nobody has filled in with every weight at zero. */
export function isBlank({ root }: GeniusFile): boolean {
  const weights = within(root, 'weight');
  return weights.length > 0 && weights.every((weight) => Number(attribute(weight, 'value')) === 0);
}

/** Utilities from 0 to 1, as Genius works them out: an issue's weight times its option's share of the best evaluation. */
export function readProfile(file: GeniusFile, domain: GeniusIssue[]): Profile {
  const [nonlinear] = within(file.root, 'ufun');
  if (nonlinear) refuse(file, nonlinear, 'has constraints between issues, and a table only adds scores up.');
  const own = issuesIn(file);
  const stranger = own.find(({ id }) => !domain.some((issue) => issue.id === id));
  if (stranger) refuse(file, stranger.element, `the domain file has no issue "${stranger.id}".`);
  const weights = new Map(own.map(({ id, element }) => [id, weightOf(file, element)]));
  const whole = sum(weights.values());
  const scores = domain.map(({ id, options }) => {
    const issue = own.find((given) => given.id === id) ?? refuse(file, file.root, `lacks the issue "${id}".`);
    const utilities = utilitiesOf(file, issue);
    const scoreOf = (option: string): number => {
      const utility =
        utilities[issue.options.indexOf(option)] ??
        refuse(file, issue.element, `"${id}" lacks the option "${option}".`);
      return (utility * (weights.get(id) ?? 0)) / whole;
    };
    return [id, options.map(scoreOf)];
  });
  const [reservation] = within(file.root, 'reservation');
  return { threshold: reservation ? numberIn(file, reservation, 'value') : 0, scores: Object.fromEntries(scores) };
}

function weightOf(file: GeniusFile, issue: Element): number {
  const index = attribute(issue, 'index');
  const element = within(file.root, 'weight').find((weight) => attribute(weight, 'index') === index);
  if (!element) refuse(file, issue, `"${attribute(issue, 'name')}" has no <weight> with its index.`);
  const weight = numberIn(file, element, 'value');
  return weight >= 0 ? weight : refuse(file, element, 'a weight is negative.');
}

function utilitiesOf(file: GeniusFile, { id, options, element }: GeniusIssue): number[] {
  if (typeOf(element) === 'discrete') {
    const evaluations = childrenOf(element, 'item').map((item) => numberIn(file, item, 'evaluation'));
    const best = Math.max(...evaluations);
    return evaluations.map((evaluation) => (best > 0 ? evaluation / best : 0));
  }
  const [line] = childrenOf(element, 'evaluator');
  if (!line || (attribute(line, 'ftype') ?? 'linear').toLowerCase() !== 'linear') {
    refuse(file, line ?? element, `"${id}" needs a linear <evaluator>, with a slope and an offset.`);
  }
  const [slope, offset] = [numberIn(file, line, 'slope'), numberIn(file, line, 'offset')];
  // The line starts at the lower bound, and not at zero.
  return options.map((_option, step) => Math.min(1, Math.max(0, offset + slope * step)));
}
